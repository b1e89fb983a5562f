/* SPDX-License-Identifier: GPL-2.0 */
/* Which events of two profiles are compared. */
#pragma once

#include "lib/error.h"
#include "profile/profile.h"

#define NO_PARTNER UINT32_MAX

/*
 * For each event of @other, the index of its partner in @baseline; the caller frees the array.
 * Events pair by what they count: equal names first, then in order. A dummy has no partner.
 * Adds a warning for each other event, on either side, that is left over.
 */
uint32_t *events__pair(const struct profile *baseline, const struct profile *other,
		       struct strlist *warnings);

/* The error for profiles that have no event in common. */
int events__refuse(struct profile *const *profiles, size_t nr_profiles, struct error *err);
