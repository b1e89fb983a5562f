/* SPDX-License-Identifier: GPL-2.0 */
/* Where in the source a profile's frames are. */
#pragma once

#include "profile/profile.h"
#include "symbol/dwarf/source.h"

/* For opening one of its dsos again. It borrows from @profile. */
struct object profile__object(const struct profile *profile, const struct profile_dso *dso);

/* The debug information of @object; else NULL, with "CAUSE; REMEDY" in @err. */
struct source *object__open_source(const struct object *object, struct dso *dso,
				   const struct source_opts *opts, struct error *err);

/*
 * Gives source locations to those of the @count @frames of @dso that have a function. Where that
 * fails, sets
 * @problems, by frame, to the id of a "CAUSE; REMEDY" among the profile's strings.
 */
void profile__add_source_locations(struct profile *profile, const struct dso *dso,
				   struct source *source, const char *why_none,
				   const uint32_t *frames, size_t count, uint32_t *problems);

/* A function that is inlined at a frame. */
struct inlining {
	uint32_t name; /* An id in `raw_names`. */
	uint32_t frame;
};

struct inlinings {
	struct pool raw_names;
	VECTOR(struct inlining) list;
};

/*
 * For a profile without source locations: adds the functions that are inlined at the hottest
 * addresses of dso @index to @found. It reads no line table, and no unit that is not hot.
 */
void profile__probe_inlined(const struct profile *profile, uint32_t index, struct dsos *dsos,
			    struct inlinings *found);
void inlinings__exit(struct inlinings *inlinings);
