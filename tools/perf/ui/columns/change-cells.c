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

/* People read a huge change as a factor, such as 175x, but that is another unit. */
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
	if (change__is_clear(change))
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
			 100 * change->low, round(100 * change->high));
}

static double interval__rank(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	const struct change *change = fmt__change(fmt, row);

	return change ? change->low : NAN;
}

#define STEADY_BOUND 0.05

enum doubt { DOUBT_NONE, DOUBT_STEADY, DOUBT_CHANCE, DOUBT_UNTESTED, NR_DOUBTS };

/* The unclear changes of which more can be said. */
static const struct {
	const char *word, *meaning;
} doubts[NR_DOUBTS] = {
	[DOUBT_STEADY] = { "steady", "the cost is shown to be within 5% of what it was" },
	[DOUBT_CHANCE] = { "chance?",
			   "the row seems to have changed, but among so many rows a few seem so by chance. More runs would tell" },
	[DOUBT_UNTESTED] = { "no test",
			     "the row has too few samples to judge, or is time that the machine took from the program" },
};

static enum doubt change__doubt(const struct change *change)
{
	if (!change || change->verdict != VERDICT_UNCLEAR)
		return DOUBT_NONE;
	if (change->low >= -STEADY_BOUND && change->high <= STEADY_BOUND)
		return DOUBT_STEADY;
	if (change->low > 0 || change->high < 0)
		return isnan(change->p) ? DOUBT_UNTESTED : DOUBT_CHANCE;
	return DOUBT_NONE;
}

/* A script gets the words of the JSON. */
static enum doubt fmt__doubt(const struct perf_hpp_fmt *fmt, const struct row *row)
{
	return fmt->list->opts->one_unit ? DOUBT_NONE : change__doubt(fmt__change(fmt, row));
}

void perf_hpp_list__explain_verdicts(const struct perf_hpp_list *list, struct strlist *notes)
{
	bool is_used[NR_DOUBTS] = { 0 };

	vector__for_each(&list->columns, fmt)
		if (fmt->kind == &hpp_verdict || fmt->kind == &hpp_self_verdict)
			vector__for_each(&list->rows, row)
				is_used[fmt__doubt(fmt, *row)] = true;
	for (enum doubt doubt = DOUBT_STEADY; doubt < NR_DOUBTS; doubt++)
		if (is_used[doubt])
			strlist__printf(notes, "'%s' means that %s", doubts[doubt].word,
					doubts[doubt].meaning);
}

static void verdict__cell(const struct perf_hpp_fmt *fmt, const struct row *row,
			  struct hpp_cell *cell)
{
	const struct change *change = fmt__change(fmt, row);

	if (change && (change->old || change->new))
		hpp_cell__set_judged(cell, change,
				     doubts[fmt__doubt(fmt, row)].word ?:
					     verdict__name(change->verdict));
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
