// SPDX-License-Identifier: GPL-2.0
/* jansson writes every value, and this the frame around them, so no tree of rows is built. */
#include "ui/json/json.h"

#include <jansson.h>
#include <math.h>

#include "calltree/call-forest.h"
#include "profile/scale.h"
#include "table/calls.h"
#include "table/changes.h"
#include "ui/columns/row-sorter.h"
#include "ui/json-values.h"
#include "ui/json/bisection.h"
#include "ui/json/branches.h"
#include "ui/json/coverage.h"
#include "ui/notes/findings.h"
#include "ui/notes/gate.h"
#include "ui/notes/notes.h"

#define DOCUMENT_VERSION 1
#define DUMP_FLAGS (JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

/* Takes over the reference to @value. */
static void json__dump(const char *before, json_t *value, FILE *out)
{
	AUTO_FREE char *text = allocated(json_dumps(value, DUMP_FLAGS));

	fputs(before, out);
	fputs(text, out);
	json_decref(value);
}

static json_t *json__period(uint64_t period, const struct hists *hists)
{
	uint64_t one = power_of_ten(hists->decimals);

	return period % one ? json__real((double)period / (double)one) : json__count(period / one);
}

static json_t *json__cost(const struct cost *cost, const struct hists *hists)
{
	return json_pack("{so so}", "samples", json__count(cost->samples), "period",
			 json__period(cost->period, hists));
}

/* A mean of several runs need not be whole. */
static json_t *json__calls(double calls)
{
	return calls == round(calls) && calls < 0x1p63 ? json__count((uint64_t)calls) :
							 json__real(calls);
}

static json_t *json__key(const struct result *result, const struct row *row)
{
	json_t *key = json_object();

	for (size_t i = 0; i < result->sort.len; i++)
		json__set(key, result->sort.keys[i]->name,
			  json__text(names__get(result->names, row->key->names[i])->text));
	return key;
}

static json_t *json__side(const struct result *result, const struct table *table,
			  const struct row *row, size_t side)
{
	uint64_t total = result__total(result, table, side)->period;
	struct cost cost = row__cost_of(row, side, false);
	struct share self = { cost.period, total };
	json_t *object = json__cost(&cost, &table->hists[side]);

	json__set(object, "percent", json__real(share__percent(&self)));
	if (row->inclusive) {
		struct share all = result__share(result, table, row, side);

		json__set(object, "children", json__period(all.period, &table->hists[side]));
		json__set(object, "children_samples", json__count(row__cost(row, side).samples));
		json__set(object, "children_percent", json__real(share__percent(&all)));
	}
	if (row->key && result__rows_have_calls(result))
		json__set(object, "calls", json__calls(result__calls(result, row, side)));
	if (result->opts->names.inlines && row->key)
		json__set(object, "inlined", json_boolean(result__is_inlined(result, row, side)));
	return object;
}

static json_t *json__change(const struct result *result, const struct operands *operands,
			    bool exists)
{
	const struct method *method = compute__method(&result->compute);
	json_t *object = json_object();

	json__set(object, "delta", json__real(exists ? operands__delta(operands) : NAN));
	json__set(object, "ratio", json__real(exists ? operands__ratio(operands) : NAN));
	if (method->weighted)
		json__set(object, method->name, json__real(exists ? method->value(operands) : NAN));
	return object;
}

/* Adds the fields of -c change to @object, if there is a @change, and returns it. */
static json_t *json__with_verdict(json_t *object, const struct change *change,
				  unsigned int decimals)
{
	double scale = pow(10, decimals);

	if (!change)
		return object;
	json__set(object, "old", json__real(change->old / scale));
	json__set(object, "new", json__real(change->new / scale));
	json__set(object, "measured_new", json__real(change->measured_new / scale));
	json__set(object, "difference", json__real((change->measured_new - change->old) / scale));
	json__set(object, "change", json__real(change->change));
	json__set(object, "low", json__real(change->low));
	json__set(object, "high", json__real(change->high));
	json__set(object, "q", json__real(fmin(change->q, 1)));
	json__set(object, "verdict", json_string(verdict__name(change->verdict)));
	return object;
}

static json_t *json__code_change(enum code_change change)
{
	if (change == CODE_UNKNOWN)
		return json_null();
	return json_string(change == CODE_SAME ? "same" : "changed");
}

static json_t *json__comparison(const struct result *result, const struct table *table,
				const struct row *row, size_t side)
{
	double places = row__displacement(row, side);
	struct operands operands;
	bool exists = result__operands(result, table, row, side, &operands);
	json_t *object = json__change(result, &operands, exists);

	json__with_verdict(object, row__change(row, side), table->hists->decimals);
	json__set(object, "code", json__code_change(result__code_change(result, row, side)));
	if (row->inclusive) {
		result__self_operands(result, table, row, side, &operands);
		json__set(object, "self",
			  json__with_verdict(json__change(result, &operands, exists),
					     row__change_of(row, side, false),
					     table->hists->decimals));
	}
	if (result->opts->displacement)
		json__set(object, "displacement",
			  isnan(places) ? json_null() : json_integer((json_int_t)places));
	return object;
}

/* Takes over the reference to @key. */
static json_t *json__row(const struct result *result, const struct table *table,
			 const struct row *row, json_t *key)
{
	json_t *sides = json_array(), *comparisons = json_array();

	for (size_t side = 0; side < result->nr_sides; side++) {
		json__append(sides, json__side(result, table, row, side));
		if (side)
			json__append(comparisons, json__comparison(result, table, row, side));
	}
	return json_pack("{so so so so*}", "key", key, "sides", sides, "comparisons", comparisons,
			 "blocks", row->block ? json__blocks(result, row) : NULL);
}

/* Prints @object, but leaves it open at the start of one more member: an array of nodes. */
static void json__open_branch(const struct call_tree *tree, json_t *object, FILE *out)
{
	AUTO_FREE char *text = allocated(json_dumps(object, DUMP_FLAGS));

	fwrite(text, 1, strlen(text) - strlen("}"), out);
	fprintf(out, ", \"%s\": [", tree_view__noun(&tree->view));
	json_decref(object);
}

/* Node by node, since jansson would recurse as deep as the stacks are. */
static void json__print_tree(struct call_tree *tree, json_t *row, FILE *out)
{
	size_t nr_open = 1;

	json__open_branch(tree, row, out);
	for (struct call_node *node = tree->root; (node = call_tree__next(tree, node));) {
		json_t *key = json_pack("{so}", "symbol", json__text(node->function->text));

		for (; nr_open > node->depth; nr_open--)
			fputs("]}", out);
		fputs(node == node->parent->first_child ? "\n        " : ",\n        ", out);
		json__open_branch(tree, json__row(tree->result, tree->table, node->row, key), out);
		nr_open++;
	}
	for (; nr_open; nr_open--)
		fputs("]}", out);
}

static void json__print_rows(const struct perf_hpp_list *list, FILE *out)
{
	const struct result *result = list->result;
	const struct table *table = list->table;
	CLEANUP(call_forest__exit)
	struct call_forest forest = call_forest__init(result, table, &list->rows);

	for (size_t i = 0; i < list->rows.len && !ferror_unlocked(out); i++) {
		const struct row *row = list->rows.items[i];
		json_t *object = json__row(result, table, row, json__key(result, row));
		SCOPED(call_tree) tree = call_forest__tree(&forest, i);

		fputs(i ? ",\n      " : "\n      ", out);
		if (tree)
			json__print_tree(tree, object, out);
		else
			json__dump("", object, out);
	}
}

static json_t *json__totals(const struct result *result, const struct table *table)
{
	json_t *sides = json_array(), *comparisons = json_array();

	for (size_t side = 0; side < result->nr_sides; side++) {
		double ratio = result__total_ratio(result, table, side);

		json__append(sides,
			     json__cost(result__total(result, table, side), &table->hists[side]));
		if (side)
			json__append(
				comparisons,
				json__with_verdict(
					json_pack("{so}", "ratio", json__real(ratio)),
					table->contrasts ?
						contrast__total(&table->contrasts[side], result) :
						NULL,
					table->hists->decimals));
	}
	return json_pack("{so so}", "sides", sides, "comparisons", comparisons);
}

static json_t *json__inputs(const struct result *result)
{
	json_t *inputs = json_array();

	vector__for_each(&result->inputs, input)
		json__append(inputs,
			     json_pack("{so si sb so}", "path", json__text(input->profile->path),
				       "side", (int)input->side, "complete",
				       input->profile->complete, "coverage",
				       json__coverage(input->profile)));
	return inputs;
}

/* One item for each side after the baseline. */
static json_t *json__times(const struct result *result)
{
	json_t *times = json_array();

	for (size_t side = 1; side < result->nr_sides; side++) {
		const struct run_times *timing = result__timing(result, side);

		if (!timing) {
			json__append(times, json_null());
			continue;
		}
		json__append(times,
			     json_pack("{so so so so}", "wall",
				       json__with_verdict(json_object(), &timing->wall, 0), "cpu",
				       json__with_verdict(json_object(), &timing->cpu, 0), "user",
				       json__with_verdict(json_object(), &timing->user, 0),
				       "system",
				       json__with_verdict(json_object(), &timing->system, 0)));
	}
	return times;
}

static json_t *json__paired(const struct result *result, const struct table *table)
{
	json_t *sides = json_array();

	for (size_t side = 0; side < result->nr_sides; side++)
		json__append(sides, json__real(table->paired[side]));
	return sides;
}

static json_t *json__pair(const struct result *result, const struct pair *pair)
{
	CLEANUP(strlist__exit) struct strlist rules = reasons__words(pair->name->reasons);
	json_t *sides = json_array();

	for (size_t side = 0; side < result->nr_sides; side++)
		json__append(sides, json__texts(&pair->sides[side]));
	return json_pack("{ss so so so}", "key", sort_key__of(pair->name->key.kind)->name, "name",
			 json__text(pair->name->text), "rules", json__texts(&rules), "sides",
			 sides);
}

static void json__print_event(const struct result *result, const struct table *table,
			      const struct ui_opts *opts, FILE *out)
{
	SCOPED(perf_hpp_list) list = perf_hpp_list__new(result, table, &opts->columns);
	CLEANUP(notes__exit) struct notes notes = table__notes(table, result);

	perf_hpp_list__sort(list);
	json__dump("{\n    \"name\": ", json__text(table->name), out);
	json__dump(",\n    \"unit\": ", json__text(table->unit), out);
	if (table__is_exact(table, result->nr_sides))
		json__dump(",\n    \"exact\": ", json_true(), out);
	json__dump(",\n    \"totals\": ", json__totals(result, table), out);
	if (result->nr_sides > 1)
		json__dump(",\n    \"paired\": ", json__paired(result, table), out);
	json__dump(",\n    \"notes\": ", json__texts(&notes.above), out);
	if (table->streams)
		json__dump(",\n    \"streams\": ", json__streams(result, table->streams), out);
	fputs(",\n    \"rows\": [", out);
	json__print_rows(list, out);
	fputs("\n    ]\n  }", out);
}

static json_t *json__findings(const struct result *result)
{
	json_t *array = json_array();

	vector__for_each(&result->findings->list, finding) {
		AUTO_FREE char *text = finding__describe(finding, result);
		const struct change *change = &finding->change;
		json_t *object =
			json_pack("{ss so so so}", "kind", finding_kind__name(finding->kind),
				  "event", json__text(finding->table->name), "symbol",
				  json__text(names__get(result->names, finding->symbol)->text),
				  "dso", json__text(names__get(result->names, finding->dso)->text));

		json__set(object, "difference",
			  json__real(change__difference(change) /
				     pow(10, finding->table->hists->decimals)));
		json__set(object, "change", json__real(change->change));
		json__set(object, "low", json__real(change->low));
		json__set(object, "high", json__real(change->high));
		if (finding->inlined || finding->lines_of != finding->symbol)
			json__set(object, "mostly_in",
				  json__text(finding->inlined ?:
						     names__get(result->names, finding->lines_of)
							     ->text));
		if (finding->has_calls)
			json__set(object, "calls",
				  json_pack("[oo]", json__calls(finding->calls[OLD]),
					    json__calls(finding->calls[NEW])));
		json__set(object, "text", json__text(text));
		json__append(array, object);
	}
	return array;
}

static json_t *json__gate(const struct result *result)
{
	AUTO_FREE char *reason = result__gate_reason(result);
	double runs = gate__runs_advised(result->gate);

	return json_pack("{so ss so so}", "limit", json__real(result->opts->change.fail_above),
			 "outcome", gate_outcome__name(result->gate->worst.outcome), "reason",
			 json__text(reason), "runs_needed",
			 runs ? json__count((uint64_t)runs) : json_null());
}

void json__print(const struct result *result, const struct ui_opts *opts, FILE *out)
{
	json__dump("{\n  \"version\": ", json_integer(DOCUMENT_VERSION), out);
	json__dump(",\n  \"inputs\": ", json__inputs(result), out);
	if (result->nr_sides > 1 && result__timing(result, 1))
		json__dump(",\n  \"times\": ", json__times(result), out);
	if (result->gate)
		json__dump(",\n  \"gate\": ", json__gate(result), out);
	if (opts->bisection)
		json__dump(",\n  \"bisect\": ", json__bisection(opts->bisection), out);
	if (result->findings)
		json__dump(",\n  \"findings\": ", json__findings(result), out);
	fputs(",\n  \"events\": [", out);
	vector__for_each(&result->tables, table) {
		if (table != result->tables.items)
			fputs(", ", out);
		json__print_event(result, table, opts, out);
	}
	fputs("],\n  \"pairs\": [", out);
	vector__for_each(&result->pairs, pair)
		json__dump(pair == result->pairs.items ? "\n    " : ",\n    ",
			   json__pair(result, pair), out);
	json__dump("],\n  \"warnings\": ", json__texts(&result->warnings), out);
	fputs("\n}\n", out);
}
