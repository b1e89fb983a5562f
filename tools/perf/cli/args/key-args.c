// SPDX-License-Identifier: GPL-2.0
#include "cli/args/key-args.h"

static int set_sort(void *field, const struct option_use *use, struct error *err)
{
	struct compare_opts *opts = field;

	return sort_order__parse(&opts->sort, use->value, err);
}

static int add_filter(struct compare_opts *opts, enum name_kind kind, const struct option_use *use,
		      struct error *err)
{
	return filter_opts__parse(&opts->filters, kind, use->value, err);
}

int key_args__set_dsos(void *field, const struct option_use *use, struct error *err)
{
	return add_filter(field, NAME_DSO, use, err);
}

int key_args__set_comms(void *field, const struct option_use *use, struct error *err)
{
	return add_filter(field, NAME_COMM, use, err);
}

int key_args__set_symbols(void *field, const struct option_use *use, struct error *err)
{
	return add_filter(field, NAME_SYMBOL, use, err);
}

int key_args__set_rename(void *field, const struct option_use *use, struct error *err)
{
	struct compare_opts *opts = field;

	return renames__parse(&opts->names.renames, use->value, err);
}

enum { BASE_ABSOLUTE, BASE_RELATIVE };

static const char *const base_words[] = {
	[BASE_ABSOLUTE] = "absolute", [BASE_RELATIVE] = "relative", NULL
};

static int set_percentage(void *field, const struct option_use *use, struct error *err)
{
	struct compare_opts *opts = field;
	unsigned int base = BASE_ABSOLUTE;
	int ret = option__set_choice(&base, use, err);

	opts->relative = base == BASE_RELATIVE;
	return ret;
}

static const char *const match_words[] = { [MATCH_SMART] = "smart", [MATCH_EXACT] = "exact", NULL };

static const struct option_def options[] = {
	OPT_CALLBACK('s', "sort", "KEYS", set_sort, "what makes a row, such as comm,dso",
		     .list_words = sort_keys__list, .takes_several = true),
	OPT_CALLBACK('d', "dsos", "NAMES", key_args__set_dsos,
		     "only these binaries: names, globs, file://LIST"),
	OPT_CALLBACK('C', "comms", "NAMES", key_args__set_comms, "only these commands"),
	OPT_CALLBACK('S', "symbols", "NAMES", key_args__set_symbols, "only these functions"),
	OPT_CALLBACK(0, "percentage", "BASE", set_percentage,
		     "100% is all the cost (absolute, the default), or what -d, -C and -S keep",
		     .choices = base_words),
	OPT_CHOICE(0, "match", "RULE", struct compare_opts, names.match, match_words,
		   "how to tell that two names are the same (default: smart)"),
	OPT_CALLBACK(0, "rename", "OLD=NEW", key_args__set_rename,
		     "pair a renamed function or binary; file://LIST"),
	OPT_FLAG(0, "full-names", struct compare_opts, names.full_names,
		 "show every function's signature"),
	OPT_FLAG(0, "inline", struct compare_opts, names.inlines,
		 "charge a sample to the innermost inlined function"),
};

const struct option_group key_options = OPTION_GROUP("Rows", options);
