// SPDX-License-Identifier: GPL-2.0
#include "match/spot.h"

struct spot names__spot(const struct names *names, const struct profile_names *ids, uint32_t frame)
{
	const struct frame *own = &ids->profile->frames.items[frame];
	struct spot spot = { own->key.offset, ids->frames[frame], ids->srclines[frame] };

	if (own->function != NO_FUNCTION)
		spot.offset -= ids->profile->functions.items[own->function].key.start;
	/* What stands in for a missing line has no number. */
	if (!names__get(names, spot.line)->key.number)
		spot.line = NO_LINE;
	return spot;
}
