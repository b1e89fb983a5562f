// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/namesakes.h"

/* Where a binary has the functions of one name, and their clones. */
struct homes {
	const char *unit; /* Of the first local one. */
	bool several_units, global;
};

static size_t length_without_suffix(const char *name)
{
	return strcspn(name, ".");
}

static void homes__add(struct homes *homes, const char *unit)
{
	homes->unit = homes->unit ?: unit;
	homes->several_units |= unit && strcmp(unit, homes->unit) != 0;
	homes->global |= !unit;
}

void profile__find_namesakes(struct profile *profile, size_t first, const struct binary *binary)
{
	CLEANUP(pool__exit) struct pool locals = { 0 };
	AUTO_FREE struct homes *homes = NULL;

	for (size_t i = first; i < profile->functions.len; i++) {
		const struct function_key *key = &profile->functions.items[i].key;
		const char *name = profile__string(profile, key->name);

		if (key->unit)
			pool__add(&locals, name, length_without_suffix(name));
	}
	if (!binary || pool__count(&locals) == 1)
		return;

	homes = xcalloc(pool__count(&locals), sizeof(*homes));
	vector__for_each(&binary->functions.entries, entry) {
		uint32_t id = pool__find(&locals, entry->name, length_without_suffix(entry->name));

		if (id)
			homes__add(&homes[id],
				   entry->unit ? binary->units.items[entry->unit - 1] : NULL);
	}
	for (size_t i = first; i < profile->functions.len; i++) {
		struct function *function = &profile->functions.items[i];
		const char *name = profile__string(profile, function->key.name);
		size_t len = length_without_suffix(name);
		const struct homes *own = &homes[pool__find(&locals, name, len)];

		/* A clone is local even if its origin is global. */
		function->has_namesake =
			function->key.unit && (own->several_units || (own->global && !name[len]));
	}
}
