// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/wait-stacks.h"

void profile__drop_wait_stacks(struct profile *profile)
{
	vector__for_each(&profile->events, event) {
		size_t kept = 0;

		if (strcmp(profile__string(profile, event->name), WAIT_STACKS_EVENT) != 0)
			continue;
		event->dummy = true;
		vector__for_each(&profile->samples, sample)
			if (sample->key.event != event - profile->events.items)
				profile->samples.items[kept++] = *sample;
		profile->samples.len = kept;
	}
}
