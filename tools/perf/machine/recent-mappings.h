/* SPDX-License-Identifier: GPL-2.0 */
/* The last few mappings that were looked up in a space. A stack goes to and fro between them. */
#pragma once

#include "machine/space.h"

enum { MAPPINGS_KEPT = 6 };

/* All zeros is empty. */
struct recent_mappings {
	const struct space *space;
	uint64_t time;
	struct mapping kept[MAPPINGS_KEPT]; /* The latest first. */
};

/* Call this when the space has changed. */
static inline void recent_mappings__forget(struct recent_mappings *recent)
{
	memset(recent->kept, 0, sizeof(recent->kept));
}

/* Says where and when the next lookups are. */
static inline void recent_mappings__aim(struct recent_mappings *recent, const struct space *space,
					uint64_t time)
{
	if (space != recent->space)
		recent_mappings__forget(recent);
	recent->space = space;
	recent->time = time;
}

/* Puts the mapping of @address first. */
void recent_mappings__fetch(struct recent_mappings *recent, uint64_t address);

/* The result holds until the next lookup. */
static ALWAYS_INLINE const struct mapping *recent_mappings__find(struct recent_mappings *recent,
								 uint64_t address)
{
	if (unlikely(!mapping__covers(recent->kept, address, recent->time)))
		recent_mappings__fetch(recent, address);
	return recent->kept;
}
