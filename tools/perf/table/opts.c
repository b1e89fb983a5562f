// SPDX-License-Identifier: GPL-2.0
#include "table/opts.h"

#include <limits.h>

int compare_opts__parse_compute(struct compare_opts *opts, const char *text, struct error *err)
{
	if (*text == '+') {
		text++;
		opts->has_order &= opts->order > 0;
	}
	return compute__parse(&opts->compute, text, err);
}

int compare_opts__parse_order(struct compare_opts *opts, const char *text, struct error *err)
{
	char *end;
	long order = strtol(text, &end, 10);

	if (end == text || *end || order < 0 || order > INT_MAX)
		return error__set(err, -EINVAL,
				  "bad order '%s': give the number of an input, 0 for the baseline",
				  text);
	opts->has_order = true;
	opts->order = order;
	return 0;
}

int compare_opts__parse_percent_limit(struct compare_opts *opts, const char *text,
				      struct error *err)
{
	int ret = tree_opts__parse_limit(&opts->trees, text, err);

	opts->percent_limit = opts->trees.limit;
	return ret;
}

struct sort_order compare_opts__sort(const struct compare_opts *opts, size_t nr_sides)
{
	struct sort_order order = sort_order__resolve(&opts->sort, nr_sides);

	if (opts->filters.stacks.patterns[PATTERN_PARENT].len)
		sort_order__add(&order, sort_key__of(NAME_PARENT));
	return order;
}

bool compare_opts__asks_for_stacks(const struct compare_opts *opts, size_t nr_sides)
{
	struct sort_order order = compare_opts__sort(opts, nr_sides);

	return opts->children == CHILDREN_ON || opts->trees.shown ||
	       stack_opts__drop_samples(&opts->filters.stacks) ||
	       sort_order__has(&order, NAME_PARENT);
}

bool compare_opts__children(const struct compare_opts *opts, size_t nr_sides, bool has_stacks)
{
	if (opts->children != CHILDREN_DEFAULT)
		return opts->children == CHILDREN_ON;
	return (nr_sides == 1 && has_stacks) ||
	       (opts->trees.shown && opts->trees.direction == TREE_CALLEES);
}

size_t compare_opts__order(const struct compare_opts *opts, size_t nr_sides)
{
	return opts->has_order ? opts->order : nr_sides > 1;
}

void compare_opts__prefer_change(struct compare_opts *opts)
{
	struct error impossible;

	if (!opts->compute.method && !opts->stream)
		compute__parse(&opts->compute, "change", &impossible);
}

bool compare_opts__judges(const struct compare_opts *opts)
{
	return compute__method(&opts->compute)->judges || opts->change.has_gate;
}

int compare_opts__check(const struct compare_opts *opts, size_t nr_sides, struct error *err)
{
	if (change_opts__need_method(&opts->change) && !compute__method(&opts->compute)->judges)
		return error__set(err, -EINVAL, "--work and --normalize work only with -c change");
	if ((opts->stream || compute__method(&opts->compute)->by_block) &&
	    compare_opts__asks_for_stacks(opts, nr_sides))
		return error__set(
			err, -EINVAL,
			"%s compares branch records, which have no callers: leave out the options for call stacks",
			opts->stream ? "--stream" : "-c cycles");
	if (compare_opts__order(opts, nr_sides) >= nr_sides)
		return error__set(err, -EINVAL, "order %u is out of range: the inputs are 0 to %zu",
				  opts->order, nr_sides - 1);
	if (opts->cycles_hist && !compute__method(&opts->compute)->by_block)
		return error__set(err, -EINVAL, "--cycles-hist works only with -c cycles");
	return 0;
}

unsigned int compare_opts__needs(const struct compare_opts *opts, size_t nr_sides)
{
	struct sort_order order = compare_opts__sort(opts, nr_sides);
	unsigned int needs = opts->needs | filter_opts__needs(&opts->filters);

	for (size_t i = 0; i < order.len; i++)
		needs |= order.keys[i]->needs;
	if (opts->stream || compute__method(&opts->compute)->by_block)
		needs |= (opts->stream ? NEED_STREAMS : NEED_BLOCKS) |
			 sort_key__of(NAME_SRCLINE)->needs;
	/* The findings and the gate look at functions and their callers, whatever the keys are. */
	if (compare_opts__judges(opts))
		needs |= NEED_DSO | NEED_SYMBOL | NEED_STACK;
	if (opts->trees.shown)
		needs |= NEED_DSO | NEED_SYMBOL;
	/* Where nothing tells one frame from another, inclusive cost is self cost. */
	if (compare_opts__asks_for_stacks(opts, nr_sides) ||
	    (compare_opts__children(opts, nr_sides, true) && needs & NEED_DSO))
		needs |= NEED_STACK;
	if (opts->names.inlines && (needs & NEED_SYMBOL))
		needs |= NEED_INLINE;
	/* A renamed program, and with it the name of its threads, is known by its functions. */
	if (opts->names.match == MATCH_SMART && nr_sides > 1 &&
	    (needs & (NEED_DSO | NEED_COMM | NEED_THREAD)))
		needs |= NEED_DSO | NEED_SYMBOL;
	return needs;
}

void compare_opts__exit(struct compare_opts *opts)
{
	filter_opts__exit(&opts->filters);
	renames__exit(&opts->names.renames);
	sort_order__exit(&opts->sort);
	event_opts__exit(&opts->events);
	change_opts__exit(&opts->change);
}
