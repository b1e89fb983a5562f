// SPDX-License-Identifier: GPL-2.0
#include "machine/recent-mappings.h"

void recent_mappings__fetch(struct recent_mappings *recent, uint64_t address)
{
	struct mapping moving = recent->kept[0];

	for (size_t i = 1; i < MAPPINGS_KEPT; i++) {
		struct mapping next = recent->kept[i];

		recent->kept[i] = moving;
		moving = next;
		if (mapping__covers(&moving, address, recent->time)) {
			recent->kept[0] = moving;
			return;
		}
	}
	recent->kept[0] = space__find(recent->space, address, recent->time);
}
