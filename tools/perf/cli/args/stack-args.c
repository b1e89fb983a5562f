// SPDX-License-Identifier: GPL-2.0
#include "cli/args/stack-args.h"

static int set_children(void *field, const struct option_use *use, struct error *err)
{
	struct compare_opts *opts = field;

	opts->children = use->negated ? CHILDREN_OFF : CHILDREN_ON;
	return 0;
}

static int add_pattern(struct compare_opts *opts, enum stack_pattern kind,
		       const struct option_use *use, struct error *err)
{
	return stack_opts__add_pattern(&opts->filters.stacks, kind, use->value, err);
}

static int set_focus(void *field, const struct option_use *use, struct error *err)
{
	return add_pattern(field, PATTERN_FOCUS, use, err);
}

static int set_ignore(void *field, const struct option_use *use, struct error *err)
{
	return add_pattern(field, PATTERN_IGNORE, use, err);
}

int stack_args__set_parent(void *field, const struct option_use *use, struct error *err)
{
	return add_pattern(field, PATTERN_PARENT, use, err);
}

static int set_trees(void *field, const struct option_use *use, struct error *err)
{
	struct compare_opts *opts = field;

	return tree_opts__parse(&opts->trees, use->value, err);
}

DEFINE_OPTION_SETTER(set_percent_limit, compare_opts__parse_percent_limit)

static const struct option_def options[] = {
	OPT_CALLBACK(0, "children", NULL, set_children, "add the cost of all that a row calls"),
	OPT_NUMBER(0, "max-stack", "N", struct compare_opts, filters.stacks.max_stack,
		   "use only the innermost N frames of a stack"),
	OPT_CALLBACK(0, "percent-limit", "PERCENT", set_percent_limit,
		     "hide rows and nodes below this on every side"),
	OPT_CALLBACK(0, "focus", "REGEX", set_focus, "only the stacks through these functions"),
	OPT_CALLBACK(0, "ignore", "REGEX", set_ignore, "drop the stacks through these functions"),
	OPT_CALLBACK(0, "parent", "REGEX", stack_args__set_parent,
		     "the callers that -s parent looks for"),
	OPT_FLAG('x', "exclude-other", struct compare_opts, filters.stacks.exclude_other,
		 "drop the stacks that have no parent"),
};

static const struct option_def tree_flag[] = {
	OPT_CALLBACK('g', "call-graph", "TREE", set_trees,
		     "show a call tree under each row, down to a percentage, as in callers,0.5",
		     .implied = "", .list_words = tree_words__list),
};

const struct option_group tree_flag_options = OPTION_GROUP("Call stacks", tree_flag);
const struct option_group stack_options = OPTION_GROUP("Call stacks", options);
