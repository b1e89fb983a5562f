// SPDX-License-Identifier: GPL-2.0
/* Most folded stacks do not mark the kernel's frames, but another input may tell which they are. */
#include "match/naming.h"

static void names__adopt_levels(const struct names *names, uint32_t *ids, size_t count,
				const bool *known)
{
	for (size_t i = 0; i < count; i++) {
		struct name_key key = names__get(names, ids[i])->key;
		const struct name *in_kernel;

		key.number = 'k';
		in_kernel = hashmap__find(&names->all, &key);
		if (in_kernel && !known[ids[i]])
			ids[i] = in_kernel - names->all.items;
	}
}

void naming__pair_levels(struct naming *naming)
{
	const struct names *names = naming->names;
	AUTO_FREE bool *known = NULL;

	if (!(names->missing_fields & LACKS_LEVELS))
		return;
	known = xcalloc(names->all.len, sizeof(*known));
	vector__for_each(&names->profiles, ids)
		if (!(ids->profile->lacks & LACKS_LEVELS))
			for (size_t i = 0; i < ids->profile->frames.len; i++)
				known[ids->frames[i]] = true;
	vector__for_each(&names->profiles, ids) {
		if (!(ids->profile->lacks & LACKS_LEVELS))
			continue;
		names__adopt_levels(names, ids->frames, ids->profile->frames.len, known);
		names__adopt_levels(names, ids->functions, ids->profile->functions.len, known);
	}
}
