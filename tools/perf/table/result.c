// SPDX-License-Identifier: GPL-2.0
#include "table/result.h"

#include <math.h>

#include "profile/repeated-warnings.h"

void result__prefetch_rows(const struct result *result, const struct rows *sorted, size_t index)
{
	struct row *const *rows = sorted->items + index;

	/* Each step follows a pointer that an earlier call has fetched. */
	if (index + 4 >= sorted->len)
		return;
	__builtin_prefetch(rows[4]);
	__builtin_prefetch(rows[4]->sides + result->nr_sides);
	__builtin_prefetch(rows[3]->key);
	for (size_t side = 0; side < result->nr_sides; side++)
		if (rows[3]->sides[side].entry)
			__builtin_prefetch(&rows[3]->sides[side].entry->cost.period);
	for (size_t i = 0; i < result->sort.len; i++) {
		const struct name *near = names__get(result->names, rows[1]->key->names[i]);

		__builtin_prefetch(&names__get(result->names, rows[2]->key->names[i])->label);
		__builtin_prefetch(near->label ?: near->text);
	}
}

bool result__is_filtered(const struct result *result)
{
	return result->filter.keys.len || stack_opts__drop_samples(&result->opts->filters.stacks);
}

double result__work(const struct result *result, size_t input)
{
	const struct change_opts *opts = &result->opts->change;

	if (!opts->work.len)
		return 1;
	return opts->work
		.items[opts->work.len == result->inputs.len ? input :
							      result->inputs.items[input].side];
}

const struct cost *result__total(const struct result *result, const struct table *table,
				 size_t side)
{
	const struct hist_total *total = &table->hists[side].total;

	return result->opts->relative ? &total->admitted : &total->all;
}

struct share result__share(const struct result *result, const struct table *table,
			   const struct row *row, size_t side)
{
	return (struct share){ row__cost(row, side).period,
			       result__total(result, table, side)->period };
}

bool result__reaches(const struct result *result, const struct table *table, const struct row *row,
		     double percent)
{
	for (size_t side = 0; side < result->nr_sides; side++) {
		struct share share = result__share(result, table, row, side);

		if (share__percent(&share) >= percent)
			return true;
	}
	return false;
}

bool result__operands(const struct result *result, const struct table *table, const struct row *row,
		      size_t side, struct operands *operands)
{
	*operands = (struct operands){
		.old = result__share(result, table, row, 0),
		.new = result__share(result, table, row, side),
		.old_runs = table->hists[0].runs.len,
		.new_runs = table->hists[side].runs.len,
		.old_weight = result->compute.old_weight,
		.new_weight = result->compute.new_weight,
		.decimals = table->hists[0].decimals,
		.shares_only = !table__has_same_unit(table, side),
	};
	return table->hists[side].runs.len && (row->sides[0].entry || row->sides[side].entry);
}

bool result__self_operands(const struct result *result, const struct table *table,
			   const struct row *row, size_t side, struct operands *operands)
{
	bool exists = result__operands(result, table, row, side, operands);

	operands->old.period = row__cost_of(row, 0, false).period;
	operands->new.period = row__cost_of(row, side, false).period;
	return exists;
}

double result__total_ratio(const struct result *result, const struct table *table, size_t side)
{
	struct operands totals = {
		.old.period = result__total(result, table, 0)->period,
		.new.period = result__total(result, table, side)->period,
		.old_runs = table->hists[0].runs.len,
		.new_runs = table->hists[side].runs.len,
	};

	return table__has_same_unit(table, side) ? operands__ratio(&totals) : NAN;
}

double row__displacement(const struct row *row, size_t side)
{
	if (!row->sides[0].rank || !row->sides[side].rank)
		return NAN;
	return (double)row->sides[side].rank - row->sides[0].rank;
}

bool result__is_inlined(const struct result *result, const struct row *row, size_t side)
{
	size_t column = sort_order__column(&result->sort, NAME_SYMBOL);

	if (column == result->sort.len || !row->sides[side].entry)
		return false;

	struct inlined_use_key key = { row->key->names[column], side };

	return hashmap__find(&result->names->inlined, &key);
}

enum code_change result__code_change(const struct result *result, const struct row *row,
				     size_t side)
{
	size_t symbol = sort_order__column(&result->sort, NAME_SYMBOL);
	size_t dso = sort_order__column(&result->sort, NAME_DSO);

	if (!row->key || symbol == result->sort.len || !row->sides[0].entry ||
	    !row->sides[side].entry)
		return CODE_UNKNOWN;
	return names__code_change(result->names, row->key->names[symbol],
				  dso < result->sort.len ? row->key->names[dso] : ANY_DSO, side);
}

static double result__value(const struct result *result, const struct table *table,
			    const struct row *row, size_t side)
{
	struct operands operands;

	if (!result__operands(result, table, row, side, &operands))
		return NAN;
	return compute__method(&result->compute)->value(&operands);
}

void result__compute_row(const struct result *result, const struct table *table, struct row *row)
{
	for (size_t side = 1; side < result->nr_sides; side++)
		row->sides[side].value = result__value(result, table, row, side);
}

void result__compute(struct result *result, const struct compute *compute)
{
	result->compute = *compute;
	vector__for_each(&result->tables, table)
		vector__for_each(&table->rows, row)
			result__compute_row(result, table, *row);
}

bool row__is_paired(const struct row *row, size_t nr_sides)
{
	for (size_t side = 1; side < nr_sides; side++)
		if (row->sides[0].entry && row->sides[side].entry)
			return true;
	return false;
}

bool row__has_name(const struct row *row, const struct result *result, const char *text)
{
	for (size_t i = 0; i < result->sort.len; i++)
		if (!strcmp(names__get(result->names, row->key->names[i])->text ?: "", text))
			return true;
	return false;
}

void result__fold_warnings(const struct result *result, struct strlist *warnings)
{
	CLEANUP(strlist__exit) struct strlist paths = { 0 };

	vector__for_each(&result->inputs, input)
		strlist__add(&paths, input->profile->path);
	warnings__fold(warnings, &paths);
}
