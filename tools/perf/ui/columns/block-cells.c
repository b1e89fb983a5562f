// SPDX-License-Identifier: GPL-2.0
#include "ui/columns/block-cells.h"

#include <inttypes.h>
#include <math.h>

#include "branch/blocks.h"

static char *block_side__range(const struct block_side *side, const struct names *names)
{
	if (!code_positions__have_lines(&side->start, &side->end))
		return xasprintf("[%7" PRIx64 " -> %7" PRIx64 "]", side->start.offset,
				 side->end.offset);
	return xasprintf("[%s -> %s]", names__get(names, side->start.line)->text,
			 names__get(names, side->end.line)->text);
}

void block_cycles__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			struct hpp_cell *cell)
{
	const struct block_side *old = &row->block->sides[0], *new = &row->block->sides[fmt->index];
	const struct block_side *shown = new->timing.count ? new : old;
	double diff = program_block__diff(row->block, fmt->index);

	if (!shown->timing.count)
		return;

	AUTO_FREE char *range = block_side__range(shown, fmt->list->result->names);

	if (isnan(diff))
		snprintf(cell->composed, sizeof(cell->composed), "%.400s %4s", range,
			 shown == new ? "new" : "gone");
	else
		snprintf(cell->composed, sizeof(cell->composed), "%.400s %4ld", range,
			 lround(diff));
	cell->name = cell->composed;
}

void block_spread__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			struct hpp_cell *cell)
{
	static const char *const bars[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	struct spread spread = program_block__spread(row->block, fmt->index);
	unsigned int low = UINT32_MAX, high = 0;
	char *end = cell->composed;

	if (isnan(spread.percent))
		return;
	for (size_t i = 0; i < spread.len; i++) {
		low = min(low, spread.distances[i]);
		high = max(high, spread.distances[i]);
	}
	end += snprintf(end, sizeof(cell->composed), "±%5.1f%% ", spread.percent);
	for (size_t i = 0; i < NR_SPARKS; i++) {
		size_t height = (spread.distances[i] - low) * (ARRAY_SIZE(bars) - 1);

		end = stpcpy(end, i < spread.len ? bars[height / (high - low ?: 1)] : " ");
	}
	cell->name = cell->composed;
}
