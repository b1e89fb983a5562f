/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <fnmatch.h>

#include "lib/text.h"
#include "session/build-id.h"

/* Each kind says what an offset into such an object is. */
enum object_kind {
	OBJECT_UNKNOWN, /* No mapping was found. The address. */
	OBJECT_FILE, /* The offset in the file. */
	OBJECT_VDSO, /* The offset in its image. */
	/* Executable memory with no file behind it. The address, or the offset in its jitdump. */
	OBJECT_JIT,
	OBJECT_MEMORY, /* Other memory with no file behind it. The address. */
	OBJECT_KERNEL, /* The address, as it was in that boot. */
	OBJECT_MODULE, /* The distance from its load address. */
	OBJECT_KSYMBOL, /* One function that the kernel made, such as BPF. From its start. */
};

/* All that a recording tells of something that was mapped. */
struct object {
	enum object_kind kind;
	const char *path; /* As recorded. For OBJECT_JIT, /tmp/perf-PID.map or a jitdump. */
	const char *name; /* For the dso column: libc.so.6, [snd_pcm], [JIT] tid 41. */
	struct build_id build_id; /* From its MMAP2 record, or else from the header. */
	uint64_t device, inode, generation; /* 0 when they were not recorded. */
	/* Its path stands for files on several devices, as in containers, and they may differ. */
	bool shares_path;
	struct {
		int32_t pid;
		bool started, ended; /* During the recording. */
	} process; /* The first that mapped it. */
	/*
	 * OBJECT_KERNEL: a symbol such as _text and its address in that boot, for undoing KASLR;
	 * NULL and 0 if they were hidden. OBJECT_MODULE: no anchor, and the load address.
	 */
	const char *anchor;
	uint64_t address;
	const char *recording; /* A jitdump: the path of the recording, which it may lie beside. */
	/* A JIT map: why its process's jitdump leaves code to it, as "CAUSE; REMEDY", or NULL. */
	const char *jitdump_gap;
};

/* A runtime maps its jit-PID.dump only so that the recording has the path. */
static inline bool is_jitdump(const char *path)
{
	return ends_with(path, ".dump") && !fnmatch("jit-[0-9]*", basename(path), 0);
}
