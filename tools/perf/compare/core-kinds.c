// SPDX-License-Identifier: GPL-2.0
#include "compare/core-kinds.h"

static char *hists__describe_split(const struct hists *hists)
{
	CLEANUP(strlist__exit) struct strlist parts = { 0 };

	vector__for_each(&hists->core_kinds, kind)
		strlist__printf(
			&parts, "%s %.2f%%", kind->name,
			share__percent(&(struct share){ kind->period, hists->total.all.period }));
	return parts.len ? strlist__join(&parts, ", ") : xstrdup("one kind");
}

void table__note_core_kinds(struct table *table, const struct result *result)
{
	CLEANUP(strlist__exit) struct strlist sides = { 0 };
	bool summed = false;

	for (size_t side = 0; side < result->nr_sides; side++) {
		summed |= table->hists[side].core_kinds.len > 1;
		vector__push(&sides, hists__describe_split(&table->hists[side]));
	}

	AUTO_FREE char *text = strlist__join(&sides, " -> ");

	if (summed)
		strlist__printf(&table->notes, "Cores: %s", text);
}
