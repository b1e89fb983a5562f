// SPDX-License-Identifier: GPL-2.0
#include "findings/own-code.h"

#include <fnmatch.h>

/* clang-format off */
static const char *const runtime_dsos[] = {
	"libc.so*", "libc-[0-9]*", "libc.musl*", "ld-*.so*", "ld.so*", "libm.so*", "libm-[0-9]*",
	"libpthread*", "libdl*", "librt[.-]*", "libgcc_s*", "libstdc++*", "libc++*", "libunwind*",
	"libgomp*", "libomp*", "libjemalloc*", "libtcmalloc*", "libmimalloc*", "libstd-*.so",
	"libjvm*", "libjava*", "libnode*", "libcoreclr*", "libclrjit*", NULL,
};

/* Standard libraries that are compiled into the program, the C library in a static one, and JITs. */
static const char *const runtime_functions[] = {
	"std::*", "__*", "operator new*", "operator delete*", "*@plt", "_start", "_init", "_dl_*",
	"core::*", "alloc::*", "hashbrown::*",
	"runtime.*", "runtime/*", "internal/*", "syscall.*", "sync.*", "sync/*", "fmt.*", "sort.*",
	"slices.*", "strconv.*", "strings.*", "bytes.*", "reflect.*", "os.*", "time.*", "math.*",
	"_IO_*", "_int_malloc", "_int_realloc", "_int_free*", "malloc", "malloc_consolidate", "calloc",
	"realloc", "free", "cfree", "qsort", "qsort_r", "msort_with_tmp", "memchr", "memcmp", "memcpy",
	"memmove", "memset", "strlen", "strcmp", "strncmp", "strcpy", "strchr", "strstr", "strto[dl]",
	"printf", "[fsv]printf", "snprintf", "v[fs]printf", "vsnprintf", "pthread_*", "start_thread",
	"clone", "clone3", "read", "write", "open", "close", "poll", "select", "epoll_wait", "fsync",
	"fdatasync", "sleep", "usleep", "nanosleep",
	"java[./]*", "javax[./]*", "jdk[./]*", "sun[./]*", "Interpreter", "call_stub", "StubRoutines*",
	"JS:*[ (]node:*", "Builtin:*", "Builtins_*", "BytecodeHandler:*", "Stub:*", "RegExp:*",
	"System.*", "*<frozen *", "*/lib/python3*", NULL,
};

static const char *const rust_library[] = { "std::*", "core::*", "alloc::*", "hashbrown::*", NULL };
/* clang-format on */

/*
 * fnmatch() is slow to start, and the first letter rules out most patterns. So no pattern may start
 * with a bracket.
 */
static bool matches(const char *pattern, const char *text)
{
	return (*pattern == *text || *pattern == '*') && !fnmatch(pattern, text, 0);
}

static bool matches_any(const char *const *patterns, const char *text)
{
	while (*patterns && !matches(*patterns, text))
		patterns++;
	return *patterns;
}

/* A library that the system supplies is not at fault while every run has the same build of it. */
static bool is_unchanged_system_library(const struct names *names, const struct profile_names *ids,
					size_t index)
{
	const struct profile_dso *dso = &ids->profile->dsos.items[index];
	const char *path = profile__string(ids->profile, dso->path);
	const struct profile_names *other =
		ids->side ? names->profiles.items : vector__last(&names->profiles);

	if ((!starts_with(path, "/usr/lib") && !starts_with(path, "/lib")) || !strstr(path, ".so"))
		return false;
	for (size_t i = 0; i < other->profile->dsos.len; i++) {
		const struct build_id *id = &other->profile->dsos.items[i].build_id;

		if (other->dsos[i] == ids->dsos[index] && id->size && dso->build_id.size &&
		    !build_id__equal(id, &dso->build_id))
			return false;
	}
	return true;
}

static enum code_owner dso__owner(const struct names *names, const struct profile_names *ids,
				  size_t index)
{
	const struct profile_dso *dso = &ids->profile->dsos.items[index];
	const char *name = profile__string(ids->profile, dso->name);

	if (dso->kind == OBJECT_JIT || starts_with(name, "jitted-"))
		return OWNER_SCRIPT;
	if (dso->kind == OBJECT_VDSO || matches_any(runtime_dsos, name) ||
	    is_unchanged_system_library(names, ids, index))
		return OWNER_OTHER;
	return OWNER_PROGRAM;
}

/* Such as [unknown] and [truncated], which stand for no one function. */
static bool name__is_placeholder(const struct name *name)
{
	return *name->text == '[' && (name->key.scope || ends_with(name->text, "]"));
}

/* Whether the type or trait at the start of @text has the path of a crate that is not Rust's own.
 */
static bool is_of_other_crate(const char *text)
{
	text += strspn(text, "&*[(");
	while (starts_with(text, "mut ") || starts_with(text, "const ") ||
	       starts_with(text, "dyn "))
		text = strchr(text, ' ') + 1;
	return text[strcspn(text, ":<>,; ")] == ':' && !matches_any(rust_library, text);
}

/* Rust calls a method <Type>::name or <Type as Trait>::name. The program may own either part. */
static bool is_rust_library_method(const char *text)
{
	int depth = 1;

	if (*text++ != '<' || !strstr(text, ">::") || is_of_other_crate(text))
		return false;
	for (; *text && depth; text++) {
		if (depth == 1 && starts_with(text, " as "))
			return !is_of_other_crate(text + strlen(" as "));
		depth += (*text == '<') - (*text == '>' && text[-1] != '-');
	}
	return true;
}

static bool name__is_of_runtime(const struct name *name)
{
	return name->key.number != '.' || name__is_placeholder(name) ||
	       matches_any(runtime_functions, name->text) || is_rust_library_method(name->text) ||
	       (name->spelled && strstr(name->spelled, " node:"));
}

bool *names__find_runtime_code(const struct names *names)
{
	bool *is_of_runtime = xcalloc(names->all.len, sizeof(*is_of_runtime));

	for (uint32_t id = 0; id < names->all.len; id++) {
		const struct name *name = names__get(names, id);

		is_of_runtime[id] = name->key.kind == NAME_SYMBOL && name__is_of_runtime(name);
	}
	return is_of_runtime;
}

uint8_t *names__find_owners(const struct names *names, size_t input, const bool *is_of_runtime)
{
	const struct profile_names *ids = &names->profiles.items[input];
	uint8_t *owners = xcalloc(profile_names__nr_frames(ids), sizeof(*owners));
	AUTO_FREE uint8_t *by_dso = xcalloc(ids->profile->dsos.len, sizeof(*by_dso));

	for (size_t i = 0; i < ids->profile->dsos.len; i++)
		by_dso[i] = dso__owner(names, ids, i);
	for (size_t i = 0; i < profile_names__nr_frames(ids); i++)
		if (!is_of_runtime[ids->frames[i]])
			owners[i] = by_dso[profile_names__frame(ids, i)->key.dso];
	return owners;
}
