// SPDX-License-Identifier: GPL-2.0
#include "ui/flame/measure.h"

#include <math.h>

#include "table/changes.h"

#define ROUNDING 1e-4 /* A smaller part of a cost does not show in three digits. */

struct measure measure__init(const struct result *result, const struct table *table, size_t side)
{
	const struct method *method = compute__method(&result->compute);
	struct measure measure = { result, table, side, MEASURE_COSTS };

	if (side && method->judges)
		measure.kind = MEASURE_JUDGED_COSTS;
	else if (!side || method->value == operands__delta || !table__has_same_unit(table, side))
		measure.kind = MEASURE_SHARES;
	return measure;
}

double measure__cost(const struct measure *measure, const struct row *row, size_t side,
		     bool inclusive)
{
	const struct change *change = row__change_of(row, measure->side, inclusive);
	struct share share = { row__cost_of(row, side, inclusive).period,
			       result__total(measure->result, measure->table, side)->period };

	if (measure->kind == MEASURE_SHARES)
		return share__percent(&share);
	if (measure->kind == MEASURE_JUDGED_COSTS)
		return side ? change->measured_new : change->old;
	return (double)share.period / (double)measure->table->hists[side].runs.len;
}

static struct phrase measure__amount(const struct measure *measure, double cost)
{
	struct phrase amount = { "0" };

	if (cost && measure->kind != MEASURE_SHARES)
		return unit__amount(hists__unit(measure->table->hists), cost);
	if (cost)
		percent__format(cost, false, amount.text, sizeof(amount.text));
	return amount;
}

char *measure__costs(const struct measure *measure, const struct row *row, bool inclusive)
{
	double old = measure__cost(measure, row, 0, inclusive);
	double new = measure__cost(measure, row, measure->side, inclusive);

	if (!measure->side)
		return xstrdup(measure__amount(measure, old).text);
	return xasprintf("%s" ARROW "%s", measure__amount(measure, old).text,
			 measure__amount(measure, new).text);
}

/* Adds the change to @costs. If it is not the one that they seem to give, that is said. */
static char *change__follow(const struct change *change, const char *costs)
{
	struct phrase figures = change__figures(change);
	bool is_adjusted = fabs(change->new - change->measured_new) > ROUNDING * change->new;

	if (!*figures.text)
		return xstrdup(costs);
	return xasprintf("%s, %s%s", costs, is_adjusted ? "adjusted " : "", figures.text);
}

char *unit__describe_change(struct unit unit, const struct change *change)
{
	AUTO_FREE char *new = unit__quantity(unit, change->measured_new);
	AUTO_FREE char *costs =
		xasprintf("from %s to %s", unit__amount(unit, change->old).text, new);

	return change__follow(change, costs);
}

char *measure__describe(const struct measure *measure, const struct row *row, bool inclusive)
{
	AUTO_FREE char *costs = measure__costs(measure, row, inclusive);
	double old = measure__cost(measure, row, 0, inclusive);
	double new = measure__cost(measure, row, measure->side, inclusive);

	if (!old && !new)
		return xstrdup("none");
	if (measure->kind == MEASURE_JUDGED_COSTS) {
		const struct change *change = row__change_of(row, measure->side, inclusive);
		AUTO_FREE char *text = change__follow(change, costs);

		return xasprintf("%s, %s", text, verdict__name(change->verdict));
	}
	if (measure->kind == MEASURE_SHARES)
		return measure->side ?
			       xasprintf("%s of the total, %+.2f points", costs, new - old) :
			       xasprintf("%s of the total", costs);
	return old ? xasprintf("%s, %+.1f%%", costs, 100 * (new / old - 1)) : steal(costs);
}
