/* SPDX-License-Identifier: GPL-2.0 */
/* Sums profiles, of other runs and other hosts, one at a time. */
#pragma once

#include "lib/error.h"
#include "profile/profile.h"

struct merger;

/* Borrows @sum, which is empty. */
struct merger *merger__new(struct profile *sum);
void merger__delete(struct merger *merger); /* Accepts NULL. */
DEFINE_SCOPED(merger)

/*
 * Takes time in proportion to @part, which may be rescaled and is not needed afterwards. Threads
 * and processors are left out, since their numbers mean nothing across runs.
 */
int merger__add(struct merger *merger, struct profile *part, struct error *err);
