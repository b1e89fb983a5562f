// SPDX-License-Identifier: GPL-2.0
#include "match/naming.h"

void naming__credit(struct naming *naming, uint32_t id, size_t input, const char *spelled,
		    unsigned int reasons)
{
	struct names *names = naming->names;
	struct name *name = &names->all.items[id];

	name->spelled = name->spelled ?: spelled;
	name->applied |= reasons;
	if (name->reasons || strcmp(name->spelled, spelled) != 0)
		name->reasons = name->applied ?: 1U << BY_NAME;
	vector__push(&names->aliases, { id, names->profiles.items[input].side, spelled });
}

bool naming__renames_apply(const struct naming *naming, size_t input)
{
	const struct names *names = naming->names;
	unsigned int side = names->profiles.items[input].side;

	return names->opts->renames.new_names.len &&
	       (!side || side < vector__last(&names->profiles)->side);
}

const char *naming__rename(struct naming *naming, const char *name)
{
	const struct renames *renames = &naming->names->opts->renames;
	uint32_t id = pool__find(&renames->old_names, name, strlen(name));

	naming->used_renames[id] = true;
	return id ? renames->new_names.items[id - 1] : NULL;
}

void naming__show_both(struct naming *naming, uint32_t id, const char *spelled,
		       unsigned int reasons)
{
	struct name *name = &naming->names->all.items[id];
	const char *shown = name->label ?: name->text;

	if (!(reasons & 1U << BY_SYMBOLS))
		return;

	AUTO_FREE char *arrow = xasprintf(" -> %s", spelled);

	if (!ends_with(shown, arrow))
		name->label = naming__string(
			naming, pool__printf(&naming->names->strings, "%s%s", shown, arrow));
}
