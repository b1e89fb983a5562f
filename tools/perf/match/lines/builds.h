/* SPDX-License-Identifier: GPL-2.0 */
/* What the binaries of a recording tell of their source. Each is opened when first asked about. */
#pragma once

#include "profile/profile.h"

struct builds;
struct dsos;

struct builds *builds__new(struct dsos *dsos); /* Borrows @dsos. */
void builds__delete(struct builds *builds); /* Accepts NULL. */
DEFINE_SCOPED(builds)

/* When @dso was built at the latest, in nanoseconds; UINT64_MAX if nothing tells. */
uint64_t builds__time(struct builds *builds, const struct profile *profile,
		      const struct profile_dso *dso);

/*
 * The shape (see struct function_text) of the function that starts at @first_line of @file, from
 * the line table of the unit that holds @frame. 0 if there is none.
 */
uint64_t builds__shape(struct builds *builds, const struct profile *profile,
		       const struct frame *frame, const char *file, uint32_t first_line);

/* Gives each function its shape, for a profile that is to outlive its binaries. */
void profile__add_shapes(struct profile *profile);
