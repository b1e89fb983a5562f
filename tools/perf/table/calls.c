// SPDX-License-Identifier: GPL-2.0
#include "table/calls.h"

#include <math.h>

static void result__add_calls(struct result *result, struct call_count_key key, double nr_calls)
{
	hashmap__findnew(&result->calls, &key)->nr_calls += nr_calls;
	key.dso = ANY_DSO;
	hashmap__findnew(&result->calls, &key)->nr_calls += nr_calls;
}

static void result__count_input(struct result *result, size_t input)
{
	const struct profile_names *ids = &result->names->profiles.items[input];
	const struct profile *profile = ids->profile;
	double divisor = result__work(result, input) * run_coverage__nr_runs(&profile->coverage);

	for (size_t i = 0; i < profile->functions.len; i++) {
		const struct function *function = &profile->functions.items[i];
		struct call_count_key key = { ids->functions[i], ids->dsos[function->key.dso],
					      ids->side };

		if (function->nr_calls)
			result__add_calls(result, key, (double)function->nr_calls / divisor);
	}
}

void result__count_calls(struct result *result)
{
	vector__for_each(&result->names->profiles, ids)
		if (!ids->profile->has_calls || !ids->functions)
			return;

	AUTO_FREE size_t *nr_runs = xcalloc(result->nr_sides, sizeof(*nr_runs));

	for (size_t input = 0; input < result->inputs.len; input++) {
		result__count_input(result, input);
		nr_runs[result->inputs.items[input].side]++;
	}
	vector__for_each(&result->calls, count)
		count->nr_calls /= (double)nr_runs[count->key.side];
}

double result__calls_of(const struct result *result, uint32_t symbol, uint32_t dso, size_t side)
{
	struct call_count_key key = { symbol, dso, side };
	const struct call_count *count = hashmap__find(&result->calls, &key);

	if (!result->calls.len)
		return NAN;
	return count ? count->nr_calls : 0;
}

bool result__rows_have_calls(const struct result *result)
{
	for (size_t i = 0; i < result->sort.len; i++) {
		enum name_kind kind = result->sort.keys[i]->kind;

		if (kind != NAME_SYMBOL && kind != NAME_DSO && kind != NAME_COMM)
			return false;
	}
	return result->calls.len && sort_order__has(&result->sort, NAME_SYMBOL);
}

double result__calls(const struct result *result, const struct row *row, size_t side)
{
	if (!row->key || !result__rows_have_calls(result))
		return NAN;

	size_t symbol = sort_order__column(&result->sort, NAME_SYMBOL);
	size_t dso = sort_order__column(&result->sort, NAME_DSO);

	return result__calls_of(result, row->key->names[symbol],
				dso < result->sort.len ? row->key->names[dso] : ANY_DSO, side);
}
