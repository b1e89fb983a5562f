/* SPDX-License-Identifier: GPL-2.0 */
/* The distinct things that a recording maps, and what they are called. */
#pragma once

#include "lib/pool.h"
#include "machine/object.h"
#include "machine/processes.h"
#include "session/header.h"
#include "session/side-band.h"

struct object_entry {
	struct object_key {
		uint32_t kind, path;
		uint64_t device, inode, generation, address;
		struct build_id build_id;
	} key;
	struct object object;
};

struct path_devices {
	uint32_t key; /* The path. */
	bool are_several;
	uint64_t first;
};

/* Objects are known by their index. Index 0 is the unknown one. */
struct objects {
	HASHMAP(struct object_entry) entries;
	HASHMAP(struct path_devices) devices;
	struct processes processes;
	struct pool strings;
};

void objects__init(struct objects *objects);
void objects__exit(struct objects *objects);

/* The pointer is good until an object is added. */
static inline const struct object *objects__at(const struct objects *objects, uint32_t index)
{
	return &objects->entries.items[index].object;
}

/* These give the object behind a record, which they add if it is new. */
uint32_t objects__of_user_mmap(struct objects *objects, const struct side_band *event);
uint32_t objects__of_kernel(struct objects *objects, const struct side_band *event);
uint32_t objects__of_module(struct objects *objects, const struct side_band *event);
uint32_t objects__of_ksymbol(struct objects *objects, const struct side_band *event);
/* The code that the jitdump in @event lists. Borrows the path of the @recording. */
uint32_t objects__of_jitdump(struct objects *objects, const struct side_band *event,
			     const char *recording);
/* One that is made up, and is one function of the same name, such as all code of guests. */
uint32_t objects__of_name(struct objects *objects, const char *name);

void objects__set_jitdump_gap(struct objects *objects, int32_t pid, const char *gap);

/* Completes the objects from the build-id table, which in a pipe may come after them. They then
 * borrow from @ids. */
void objects__identify(struct objects *objects, const struct build_ids *ids);
/* The same for one object, before the recording has been read to its end. */
struct object objects__identified(const struct objects *objects, uint32_t index,
				  const struct build_ids *ids);

bool is_kernel_image(const char *path);
/* The length of a module's name in the name of its file, such as snd-pcm.ko.xz; 0 if it is none. */
int module_name_length(const char *file);
/* For the dso column, such as [snd_pcm]. The caller frees it. */
char *module_name(const char *file);
