// SPDX-License-Identifier: GPL-2.0
#include "ui/columns/cells.h"

#include <inttypes.h>
#include <math.h>

#include "profile/scale.h"
#include "ui/columns/block-cells.h"

/* perf's bounds for colouring a share. */
#define HOT_PERCENT 5.0
#define WARM_PERCENT 0.5

#define LARGE_CHANGE 10 /* Times a notable one. */

/* As in perf, a report counts self cost. In a tree of self cost, that is all that a node holds. */
static struct cost self_cost(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	return row__cost_of(row, fmt->index, row->inclusive && !fmt->list->result->inclusive);
}

static void hpp_cell__set_share(struct hpp_cell *cell, const struct perf_hpp_fmt *fmt,
				const struct row *row, uint64_t period)
{
	const struct result *result = fmt->list->result;
	struct share share = { period,
			       result__total(result, fmt->list->table, fmt->index)->period };
	double percent = share__percent(&share);

	if (!row->sides[fmt->index].entry)
		return;
	percent__format(percent, false, cell->figure, sizeof(cell->figure));
	cell->is_baseline = result->nr_sides > 1;
	if (percent >= WARM_PERCENT)
		cell->color = percent >= HOT_PERCENT ? HPP_HOT : HPP_WARM;
}

static void share__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			struct hpp_cell *cell)
{
	hpp_cell__set_share(cell, fmt, row, row__cost(row, fmt->index).period);
}

static void self__cell(const struct perf_hpp_fmt *fmt, const struct row *row, struct hpp_cell *cell)
{
	hpp_cell__set_share(cell, fmt, row, row__cost_of(row, fmt->index, false).period);
}

static double self__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	return (double)row__cost_of(row, fmt->index, false).period;
}

static void period__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			 struct hpp_cell *cell)
{
	if (fmt->list->table->hists[fmt->index].runs.len)
		snprintf(cell->figure, sizeof(cell->figure), "%s",
			 period__text(row__cost(row, fmt->index).period,
				      fmt->list->table->hists[fmt->index].decimals));
}

static void self_period__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			      struct hpp_cell *cell)
{
	snprintf(cell->figure, sizeof(cell->figure), "%s",
		 period__text(self_cost(fmt, row).period,
			      fmt->list->table->hists[fmt->index].decimals));
}

static double period__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	return (double)row__cost(row, fmt->index).period;
}

static void samples__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			  struct hpp_cell *cell)
{
	snprintf(cell->figure, sizeof(cell->figure), "%" PRIu64, self_cost(fmt, row).samples);
}

static double samples__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	return (double)self_cost(fmt, row).samples;
}

static const struct method *perf_hpp_fmt__method(const struct perf_hpp_fmt *fmt)
{
	return compute__method(&fmt->list->result->compute);
}

static void hpp_cell__set_change(struct hpp_cell *cell, const struct method *method,
				 const struct operands *operands)
{
	double change = method->value(operands) - method->unchanged;

	if (isnan(change))
		snprintf(cell->figure, sizeof(cell->figure), "N/A");
	else
		method->format(operands, cell->figure, sizeof(cell->figure));
	if (fabs(change) >= method->notable)
		cell->color = change > 0 ? HPP_MORE : HPP_LESS;
	cell->is_large = fabs(change) >= LARGE_CHANGE * method->notable;
}

static void compute__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			  struct hpp_cell *cell)
{
	struct operands operands;

	if (result__operands(fmt->list->result, fmt->list->table, row, fmt->index, &operands))
		hpp_cell__set_change(cell, perf_hpp_fmt__method(fmt), &operands);
}

static double method__rank(const struct method *method, double value)
{
	return method->by_magnitude ? fabs(value) : value;
}

static double compute__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	return method__rank(perf_hpp_fmt__method(fmt), row->sides[fmt->index].value);
}

static void self_compute__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			       struct hpp_cell *cell)
{
	struct operands operands;

	if (result__self_operands(fmt->list->result, fmt->list->table, row, fmt->index, &operands))
		hpp_cell__set_change(cell, perf_hpp_fmt__method(fmt), &operands);
}

static double self_compute__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	const struct method *method = perf_hpp_fmt__method(fmt);
	struct operands operands;

	if (!result__self_operands(fmt->list->result, fmt->list->table, row, fmt->index, &operands))
		return NAN;
	return method__rank(method, method->value(&operands));
}

static void formula__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			  struct hpp_cell *cell)
{
	struct operands operands;

	if (result__operands(fmt->list->result, fmt->list->table, row, fmt->index, &operands))
		perf_hpp_fmt__method(fmt)->formula(&operands, cell->figure, sizeof(cell->figure));
}

static void displacement__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			       struct hpp_cell *cell)
{
	double places = row__displacement(row, fmt->index);

	if (fabs(places) > 0)
		snprintf(cell->figure, sizeof(cell->figure), "%+.0f", places);
}

static double displacement__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	return row__displacement(row, fmt->index);
}

static void key__cell(const struct perf_hpp_fmt *fmt, const struct row *row, struct hpp_cell *cell)
{
	const struct sort_key *key = fmt->list->result->sort.keys[fmt->index];
	const struct name *name = names__get(fmt->list->result->names, row->key->names[fmt->index]);

	if (key->label)
		cell->name = key->label(name, cell->figure, sizeof(cell->figure));
	else if (fmt->list->opts->full_paths && name->path)
		cell->name = name->path;
	else
		cell->name = name->label ?: name->text;
}

const struct hpp_kind hpp_overhead = { "Overhead", 8, share__cell, .rank = period__rank };
const struct hpp_kind hpp_children = { "Children", 8, share__cell, .rank = period__rank };
const struct hpp_kind hpp_self = { "Self", 8, self__cell, .rank = self__rank };
const struct hpp_kind hpp_samples = { "Samples", 12, samples__cell, .rank = samples__rank };
const struct hpp_kind hpp_total_period = { "Period", 12, self_period__cell, .rank = self__rank };
const struct hpp_kind hpp_baseline = { "Baseline", 8, share__cell, .rank = period__rank };
const struct hpp_kind hpp_new_share = { "New", 8, share__cell, .rank = period__rank };
const struct hpp_kind hpp_base_period = { "Base period", 14, period__cell, .rank = period__rank };
const struct hpp_kind hpp_period = { "Period", 14, period__cell, .rank = period__rank };
const struct hpp_kind hpp_formula = { "Formula", 70, formula__cell, .rank = compute__rank };
const struct hpp_kind hpp_moved = { "Displ.", 6, displacement__cell, .rank = displacement__rank };
const struct hpp_kind hpp_spread = { "stddev/Hist", 16, block_spread__cell, .rank = compute__rank };
/* These take their heading from the method and from the sort key. */
const struct hpp_kind hpp_compute = { .cell = compute__cell, .rank = compute__rank };
const struct hpp_kind hpp_cycles = { .cell = block_cycles__cell, .rank = compute__rank };
const struct hpp_kind hpp_self_compute = { .cell = self_compute__cell, .rank = self_compute__rank };
const struct hpp_kind hpp_key = { .cell = key__cell };
