// SPDX-License-Identifier: GPL-2.0
#include "ui/columns/change-cells.h"

#include <math.h>

#include "table/amount.h"
#include "table/changes.h"

/* The row's change on the column's side. The baseline's column reads any side that has one. */
static const struct change *fmt__change(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	size_t side = fmt->index;

	while (!fmt->index && side + 1 < fmt->list->result->nr_sides && !row->sides[side].changes)
		side++;
	return row__change_of(row, side, row->inclusive && !fmt->kind->of_self);
}

static double cost__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	const struct change *change = fmt__change(fmt, row);

	if (!change)
		return NAN;
	return fmt->index ? change->measured_new : change->old;
}

/* With one unit, a whole number unless that would have fewer than three digits. */
static struct phrase fmt__amount(const struct perf_hpp_fmt *fmt, double cost)
{
	struct unit unit = hists__unit(fmt->list->table->hists);
	double value = cost / pow(10, unit.decimals);
	int decimals = value == round(value) ? 0 : 2 - (int)floor(log10(fabs(value)));
	struct phrase phrase;

	if (!fmt->list->opts->one_unit)
		return unit__amount(unit, cost);
	snprintf(phrase.text, sizeof(phrase.text), "%.*f", max(decimals, 0), value);
	return phrase;
}

/* People read a huge change as a factor, such as 2e+03x, but that is another unit. */
static bool fmt__needs_percent(const struct perf_hpp_fmt *fmt, const char *text)
{
	return fmt->list->opts->one_unit && strchr(text, 'x');
}

static void cost__cell(const struct perf_hpp_fmt *fmt, const struct row *row, struct hpp_cell *cell)
{
	double cost = cost__rank(fmt, row);

	if (!isnan(cost))
		snprintf(cell->figure, sizeof(cell->figure), "%s",
			 cost || fmt->list->opts->one_unit ? fmt__amount(fmt, cost).text : "-");
}

static double difference__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	const struct change *change = fmt__change(fmt, row);

	return change ? change->measured_new - change->old : NAN;
}

static void difference__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			     struct hpp_cell *cell)
{
	double difference = difference__rank(fmt, row);

	if (!isnan(difference))
		snprintf(cell->figure, sizeof(cell->figure), "%s%s", difference > 0 ? "+" : "",
			 fmt__amount(fmt, difference).text);
}

static void hpp_cell__set_judged(struct hpp_cell *cell, const struct change *change,
				 const char *text)
{
	snprintf(cell->figure, sizeof(cell->figure), "%s", text);
	if (change->verdict != VERDICT_UNCLEAR)
		cell->color = change->new > change->old ? HPP_MORE : HPP_LESS;
}

static void change__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			 struct hpp_cell *cell)
{
	const struct change *change = fmt__change(fmt, row);

	if (!change)
		return;
	hpp_cell__set_judged(cell, change, change__percent(change).text);
	if (fmt__needs_percent(fmt, cell->figure))
		snprintf(cell->figure, sizeof(cell->figure), "%+.0f%%", 100 * change->change);
}

static double relative__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	const struct change *change = fmt__change(fmt, row);

	return change ? change->new / change->old : NAN;
}

static void interval__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			   struct hpp_cell *cell)
{
	const struct change *change = fmt__change(fmt, row);

	if (!change)
		return;
	snprintf(cell->figure, sizeof(cell->figure), "%s", change__interval(change).text);
	if (fmt__needs_percent(fmt, cell->figure))
		snprintf(cell->figure, sizeof(cell->figure), "[%+.0f%%, %+.6g%%]",
			 100 * change->low, 100 * change->high);
}

static double interval__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	const struct change *change = fmt__change(fmt, row);

	return change ? change->low : NAN;
}

static void verdict__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			  struct hpp_cell *cell)
{
	const struct change *change = fmt__change(fmt, row);

	if (change && (change->old || change->new))
		hpp_cell__set_judged(cell, change, verdict__name(change->verdict));
}

static double verdict__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	return change__rank(fmt__change(fmt, row));
}

/* clang-format off */
const struct hpp_kind
	hpp_old = { "Old", 8, cost__cell, cost__rank, .is_cost = true },
	hpp_new = { "New", 8, cost__cell, cost__rank, .is_cost = true },
	hpp_difference = { "Difference", 10, difference__cell, difference__rank, .is_cost = true },
	hpp_change = { "Change", 7, change__cell, .rank = relative__rank },
	hpp_interval = { "Interval", 16, interval__cell, .rank = interval__rank },
	hpp_verdict = { "Verdict", 7, verdict__cell, verdict__rank, .is_word = true },
	hpp_self_old = { "Self old", 8, cost__cell, cost__rank, .of_self = true, .is_cost = true },
	hpp_self_new = { "Self new", 8, cost__cell, cost__rank, .of_self = true, .is_cost = true },
	hpp_self_verdict = { "Self", 7, verdict__cell, verdict__rank, .of_self = true, .is_word = true };
/* clang-format on */
