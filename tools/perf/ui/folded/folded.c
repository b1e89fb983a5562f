// SPDX-License-Identifier: GPL-2.0
#include "ui/folded/folded.h"

#include <math.h>

#include "formats/folded/note.h"
#include "formats/folded/syntax.h"
#include "hist/locator.h"
#include "profile/scale.h"

enum { MAX_SIDES = 2 };

struct folded_line {
	uint32_t key; /* An id in `stacks`. */
	const char *leaf;
	uint64_t periods[MAX_SIDES];
};

struct folding {
	const struct result *result;
	const struct table *table;
	struct pool texts;
	uint32_t *spelled; /* By name: an id in `texts`, once it has one. */
	struct pool stacks; /* Of texts, the outermost first. */
	HASHMAP(struct folded_line) lines;
	VECTOR(uint32_t) stack;
	bool shares_only; /* The sides differ in their units. */
	struct folded_note notes[MAX_SIDES];
};

static bool table__has_samples(const struct table *table, size_t nr_sides)
{
	for (size_t side = 0; side < nr_sides; side++)
		if (table->hists[side].total.all.samples)
			return true;
	return false;
}

static bool table__is_default(const struct table *table, const struct result *result)
{
	vector__for_each(&result->inputs, input)
		for (size_t i = 0; i < input->profile->events.len; i++)
			if (input->profile->events.items[i].is_default &&
			    input->hists[i] == &table->hists[input->side])
				return true;
	return false;
}

/* That of a pprof profile's default sample type, or else the first with samples. */
static const struct table *result__main_table(const struct result *result)
{
	vector__for_each(&result->tables, table)
		if (table__has_samples(table, result->nr_sides) && table__is_default(table, result))
			return table;
	vector__for_each(&result->tables, table)
		if (table__has_samples(table, result->nr_sides))
			return table;
	return NULL;
}

int folded__check(struct result *result, struct error *err)
{
	const struct table *first = result__main_table(result);

	if (result->nr_sides > MAX_SIDES)
		return error__set(err, -EINVAL, "folded stacks hold two sides at most, not %zu",
				  result->nr_sides);
	vector__for_each(&result->tables, table)
		if (table != first && !table->hists->derived &&
		    table__has_samples(table, result->nr_sides))
			strlist__printf(
				&result->warnings,
				"folded stacks hold one event, here '%s'. For '%s', name it with --event",
				first->name, table->name);
	if (first && result->nr_sides > 1 && !table__has_same_unit(first, 1))
		strlist__printf(
			&result->warnings,
			"the second side counts %s and not %s, so it is scaled to the baseline's "
			"total: compare shares only",
			first->hists[1].unit, first->unit);
	return 0;
}

static void folding__push(struct folding *folding, uint32_t id)
{
	const struct names *names = folding->result->names;

	if (!folding->spelled[id]) {
		const struct name_key *key = &names__get(names, id)->key;
		AUTO_FREE char *text =
			folded__spell_frame(pool__string(&names->strings, key->text), key->number);

		folding->spelled[id] = pool__add_string(&folding->texts, text);
	}
	vector__push(&folding->stack, folding->spelled[id]);
}

/*
 * Notes what was missed beside the samples that have @period, and returns their count. As in the
 * table, perf's methods keep the recorded periods.
 */
static uint64_t folding__account(struct folding *folding, const struct profile_event *event,
				 uint64_t period, size_t side)
{
	const struct event_coverage *coverage = &event->coverage;
	double *facts = folding->notes[side].facts, share = 0;

	if (folding->shares_only)
		return period;
	if (compute__method(&folding->result->compute)->judges)
		period = profile_event__true_period(event, period);
	if (coverage->sampled)
		share = (double)period / (double)power_of_ten(event->decimals) / coverage->sampled;
	facts[FOLDED_LOST] += share * coverage->lost;
	facts[FOLDED_THROTTLED] += share * coverage->throttled;
	facts[FOLDED_MULTIPLEXED] += share * coverage->multiplexed;
	return period;
}

static void folding__add_sample(struct folding *folding, struct stack_reader *reader,
				const struct profile_sample *sample,
				const struct result_input *input)
{
	const struct filter *filter = &folding->result->filter;
	const struct profile_names *ids = reader->names;
	struct stack callers = stack_reader__callers(reader, &sample->key);
	struct folded_line *line;
	uint32_t parent, id;

	if (!filter__admits(filter, ids, &sample->key) ||
	    (filter->stacks.matches &&
	     !stack_filter__admits(&filter->stacks, ids, sample->key.frame, callers, &parent)))
		return;
	folding->stack.len = 0;
	for (size_t i = callers.len; i--;)
		folding__push(folding, ids->frames[stack__at(callers, i)]);
	folding__push(folding, ids->frames[sample->key.frame]);
	id = pool__add(&folding->stacks, folding->stack.items,
		       folding->stack.len * sizeof(uint32_t));
	line = hashmap__findnew(&folding->lines, &id);
	line->leaf = pool__string(&folding->texts, *vector__last(&folding->stack));
	line->periods[input->side] +=
		folding__account(folding, &input->profile->events.items[sample->key.event],
				 sample->cost.period, input->side);
}

static void folding__add_input(struct folding *folding, size_t index)
{
	const struct result *result = folding->result;
	const struct result_input *input = &result->inputs.items[index];
	CLEANUP(stack_reader__exit)
	struct stack_reader reader =
		stack_reader__init(&result->names->profiles.items[index], &result->filter);
	bool has_event = false;

	vector__for_each(&input->profile->samples, sample)
		if (input->hists[sample->key.event] == &folding->table->hists[input->side])
			folding__add_sample(folding, &reader, sample, input);
	for (size_t i = 0; i < input->profile->events.len; i++)
		has_event |= input->hists[i] == &folding->table->hists[input->side];
	if (has_event)
		folding->notes[input->side].facts[FOLDED_RUNS] +=
			run_coverage__nr_runs(&input->profile->coverage);
}

static struct stack folding__stack(const struct folding *folding, const struct folded_line *line)
{
	return (struct stack){ pool__data(&folding->stacks, line->key),
			       .len = pool__size(&folding->stacks, line->key) / sizeof(uint32_t) };
}

static int folded_line__cmp(const void *left, const void *right, void *context)
{
	const struct folding *folding = context;
	struct stack a = folding__stack(folding, left), b = folding__stack(folding, right);

	for (size_t i = 0; i < min(a.len, b.len); i++)
		if (stack__at(a, i) != stack__at(b, i))
			return strcmp(pool__string(&folding->texts, stack__at(a, i)),
				      pool__string(&folding->texts, stack__at(b, i)));
	return compare(a.len, b.len);
}

/* Whether lines with one count would be read back as lines with two. */
static bool folding__seems_paired(const struct folding *folding)
{
	vector__for_each(&folding->lines, line)
		if (!folded__ends_in_count(line->leaf))
			return false;
	return folding->result->nr_sides == 1;
}

static void folding__print_count(const struct folding *folding, const struct folded_line *line,
				 size_t side, FILE *out)
{
	const struct hists *hists = folding->table->hists;
	uint64_t period = line->periods[side];

	if (period && !table__has_same_unit(folding->table, side))
		period = (uint64_t)roundl((long double)period / hists[side].total.all.period *
					  hists->total.all.period);
	fprintf(out, " %s", period__text(period, hists->decimals));
}

static void folding__print(const struct folding *folding, FILE *out)
{
	bool hide_numbers = folding__seems_paired(folding);

	vector__for_each(&folding->lines, line) {
		struct stack stack = folding__stack(folding, line);
		const char *leaf = line->leaf;
		const char *blank = hide_numbers ? strrchr(leaf, ' ') : NULL;

		for (size_t i = 1; i < stack.len; i++) {
			fputs_unlocked(pool__string(&folding->texts, stack__at(stack, i - 1)), out);
			putc_unlocked(';', out);
		}
		if (blank)
			fprintf(out, "%.*s\\x20", (int)(blank - leaf), leaf);
		fputs(blank ? blank + 1 : leaf, out);
		for (size_t side = 0; side < folding->result->nr_sides; side++)
			folding__print_count(folding, line, side, out);
		fputc('\n', out);
	}
}

void folded__print(const struct result *result, const struct ui_opts *opts, FILE *out)
{
	AUTO_FREE uint32_t *spelled = xcalloc(result->names->all.len, sizeof(*spelled));
	struct folding folding = { result, result__main_table(result), .spelled = spelled };

	if (!folding.table)
		return;
	folding.shares_only = !table__has_same_unit(folding.table, result->nr_sides - 1);
	for (size_t i = 0; i < result->inputs.len; i++)
		folding__add_input(&folding, i);
	vector__sort(&folding.lines, folded_line__cmp, &folding);
	if (folding.lines.len && !folding.shares_only)
		folded_notes__print(folding.notes, result->nr_sides, out);
	folding__print(&folding, out);
	pool__exit(&folding.texts);
	pool__exit(&folding.stacks);
	hashmap__exit(&folding.lines);
	vector__exit(&folding.stack);
}
