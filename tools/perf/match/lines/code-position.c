// SPDX-License-Identifier: GPL-2.0
#include "match/lines/code-position.h"

struct code_position names__code_position(const struct names *names,
					  const struct profile_names *ids, uint32_t frame)
{
	const struct frame *own = &ids->profile->frames.items[frame];
	struct code_position position = { own->key.offset, ids->frames[frame],
					  ids->srclines[frame] };

	if (own->function != NO_FUNCTION)
		position.offset -= ids->profile->functions.items[own->function].key.start;
	/* What stands in for a missing line has no number. */
	if (!names__get(names, position.line)->key.number)
		position.line = NO_LINE;
	return position;
}
