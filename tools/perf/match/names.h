/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Canonical names. Two things in two profiles are the same if names__pair() gives them the same
 * id, and the layers after this one only compare ids.
 */
#pragma once

#include "match/renames.h"
#include "profile/profile.h"
#include "symbol/rules.h"

enum name_kind {
	NAME_PID,
	NAME_COMM,
	NAME_DSO,
	NAME_SYMBOL,
	NAME_CPU,
	NAME_SRCLINE,
	NAME_SRCFILE,
	NAME_PARENT,
	NAME_FIELD,
	NAME_TGID,
	NR_NAME_KINDS
};

enum match { MATCH_SMART, MATCH_EXACT };

/* All zeros is the default. */
struct names_opts {
	enum match match;
	struct renames renames;
	bool full_names; /* With signatures, even where the short name would do. */
	bool mangled; /* No name is demangled. */
	bool inlines; /* A frame is named after the innermost function that was inlined there. */
};

struct name {
	struct name_key {
		uint32_t kind;
		uint32_t text; /* An id in `strings`. */
		int32_t number; /* A thread's id, a processor's number or a symbol's level. */
		uint32_t scope; /* Keeps equal texts apart: the dso of code without a name. */
	} key;
	const char *text;
	const char *path; /* The first file that had this name, if it is a dso's. */
	const char *brief; /* A function's name without signature or file. */
	const char *spelled; /* What the first input to have it calls it. */
	unsigned int reasons; /* Why other spellings got this name; 0 if there are none. */
	unsigned int applied; /* The rules that changed any of its spellings. */
	const char *label; /* If set, a table shows this: the text, and a remark on it. */
	uint32_t old_line; /* A source line's number in the oldest profile, if that differs. */
};

/* Whether it stands for code without a name: [unknown], or an address. */
static inline bool name__is_unknown(const struct name *name)
{
	return (name->key.kind == NAME_SYMBOL || name->key.kind == NAME_DSO ||
		name->key.kind == NAME_SRCLINE || name->key.kind == NAME_SRCFILE) &&
	       (starts_with(name->text, "[unknown]") || starts_with(name->text, "0x") ||
		starts_with(name->text, "??"));
}

/*
 * A function that another was inlined into. With NEED_STACK and NEED_INLINE each is a frame of its
 * own, numbered on from the profile's last, and whatever goes by frame has room for them.
 */
struct host_frame {
	uint32_t frame; /* The profile's frame that it is part of. */
	const struct source_location *location;
};

/* The name ids of one profile's parts, by their index there. NULL for what was not needed. */
struct profile_names {
	const struct profile *profile;
	unsigned int side;
	uint32_t *dsos, *frames, *threads;
	uint32_t *processes; /* By thread. */
	uint32_t *functions; /* Inlined ones too, which share the id of their out-of-line self. */
	const char **symbols; /* By function, where lambdas.h or linker-aliases.h gives another. */
	uint32_t *srclines, *srcfiles; /* By frame. */
	uint32_t *comms, *cpus; /* By labels. */
	uint32_t *fields; /* By labels, then by field. */
	VECTOR(struct host_frame) hosts;
	uint32_t *host_of; /* By frame: the next one outward at its address, or 0. */
	uint32_t cut_frame; /* UINT32_MAX if no stack is cut. */
};

/* A function's name before any rule is applied, so still mangled. */
static inline const char *profile_names__raw_name(const struct profile_names *ids, size_t function)
{
	if (ids->symbols && ids->symbols[function])
		return ids->symbols[function];
	return profile__string(ids->profile, ids->profile->functions.items[function].key.name);
}

static inline size_t profile_names__nr_frames(const struct profile_names *ids)
{
	return ids->profile->frames.len + ids->hosts.len;
}

/* The profile's frame for @frame, which may be a host. */
static inline const struct frame *profile_names__frame(const struct profile_names *ids,
						       size_t frame)
{
	size_t nr_own = ids->profile->frames.len;

	return &ids->profile->frames
			.items[frame < nr_own ? frame : ids->hosts.items[frame - nr_own].frame];
}

/* What one side calls a name. */
struct name_alias {
	uint32_t name, side;
	const char *text;
};

/* A function that has samples inside another function on one side. */
struct inlined_use {
	struct inlined_use_key {
		uint32_t name, side;
	} key;
};

/* A function of one input, under its name's id. */
struct named_function {
	uint32_t name, input, function;
};

struct names {
	const struct names_opts *opts;
	struct pool strings;
	HASHMAP(struct name) all;
	VECTOR(struct profile_names) profiles;
	unsigned int missing_fields; /* The NEED_* and LACKS_* bits that any profile lacks. */
	VECTOR(struct name_alias) aliases; /* Two may be equal. */
	HASHMAP(struct inlined_use) inlined;
	struct fingerprinter *fingerprinter;
	struct dsos *files; /* Those that are opened again. Large DWARF takes seconds to unpack. */
	VECTOR(struct named_function) functions; /* By name. names__code_change() lists them. */
	struct arena arena; /* It also holds the rescaled copies of profiles. */
	size_t nr_sharers; /* Owners beyond the first. The last to delete it frees it. */
};

/* Borrows @opts. */
struct names *names__new(const struct names_opts *opts);
/* Borrows @profile. The sides start at 0 and rise. */
void names__add_profile(struct names *names, const struct profile *profile, unsigned int side);
/* For a table without a dso column: adds the dso to the names that differ in nothing else. */
void names__show_scopes(struct names *names);
void names__delete(struct names *names); /* Accepts NULL. */

/* The id of the name with this key, which is added if it is missing. That moves the others. */
uint32_t names__add(struct names *names, struct name_key key);

static inline const struct name *names__get(const struct names *names, uint32_t id)
{
	return &names->all.items[id];
}
