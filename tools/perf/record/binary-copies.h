/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Nameless copies of the binaries that were written while an experiment ran, as by
 * --prepare 'cp new app'. They may well be replaced again before their code is compared or shown.
 */
#pragma once

#include "profile/profile.h"

struct binary_copies {
	time_t since; /* Files that have not changed since then are not copied. */
	VECTOR(struct binary_copy {
		struct build_id build_id;
		int fd;
	}) copies;
};

/* Copies the builds that are new in @profile, and adds to @paths where any child can open them. */
void binary_copies__take(struct binary_copies *copies, const struct profile *profile,
			 struct strlist *paths);
void binary_copies__exit(struct binary_copies *copies);
