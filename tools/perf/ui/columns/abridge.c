// SPDX-License-Identifier: GPL-2.0
#include "ui/columns/abridge.h"

#include "calltree/relays.h"
#include "stats/change.h"

enum { MAX_STRAY_SAMPLES = 2 };

static bool row__is_stray(const struct row *row, size_t nr_sides)
{
	for (size_t side = 0; side < nr_sides; side++) {
		const struct change *change = row__change(row, side);

		if (row__cost(row, side).samples > MAX_STRAY_SAMPLES ||
		    (change && change__is_clear(change)))
			return false;
	}
	return true;
}

void perf_hpp_list__abridge(struct perf_hpp_list *list, struct strlist *notes)
{
	const struct result *result = list->result;
	AUTO_FREE bool *is_relay = table__find_relays(list->table, result);
	size_t kept = 0, nr_relays = 0, nr_strays = 0;
	bool drops_strays = false;

	/* A row that the user asked for stays, and so does a table that has nothing else. */
	if (compute__method(&result->compute)->judges && !result__is_filtered(result) &&
	    !table__is_exact(list->table, result->nr_sides))
		vector__for_each(&list->rows, row)
			drops_strays |= !row__is_stray(*row, result->nr_sides);
	vector__for_each(&list->rows, row) {
		if (is_relay[(*row)->position])
			nr_relays++;
		else if (drops_strays && row__is_stray(*row, result->nr_sides))
			nr_strays++;
		else
			list->rows.items[kept++] = *row;
	}
	list->rows.len = kept;
	if (nr_relays)
		strlist__printf(
			notes,
			"%zu %s hidden because another row shows the same cost; -v shows all",
			nr_relays, nr_relays == 1 ? "row is" : "rows are");
	if (nr_strays)
		strlist__printf(notes,
				"%zu %s hidden for having only one or two samples; -v shows all",
				nr_strays, nr_strays == 1 ? "row is" : "rows are");
}
