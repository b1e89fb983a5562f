/* SPDX-License-Identifier: GPL-2.0 */
/* Names each distinct frame of a profile, once. */
#pragma once

#include "machine/objects.h"
#include "profile/object-namer.h"
#include "profile/profile.h"

struct symbolizer {
	struct binary_finder finder;
	const struct objects *objects; /* By the indexes that the frames use for their dsos. */
	unsigned int needs;
	unsigned int nr_threads; /* 0 for one per processor. */
};

/* Fills the profile's dsos, functions and source locations, and warns of code that lacks them. */
void profile__symbolize(struct profile *profile, const struct symbolizer *symbolizer);
