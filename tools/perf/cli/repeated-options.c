// SPDX-License-Identifier: GPL-2.0
#include "cli/repeated-options.h"

static void add_value(struct strlist *words, const char *option, const char *value)
{
	if (!value)
		return;
	strlist__add(words, option);
	strlist__add(words, value);
}

static void add_values(struct strlist *words, const char *option, const struct strlist *values)
{
	vector__for_each(values, value)
		add_value(words, option, *value);
}

static void add_patterns(struct strlist *words, const char *option, const struct pool *patterns)
{
	for (uint32_t id = 1; id < pool__count(patterns); id++)
		add_value(words, option, pool__string(patterns, id));
}

static void add_input_options(struct strlist *words, const struct input_args *input)
{
	if (input->load.force)
		strlist__add(words, "-f");
	add_value(words, "--event", input->load.event);
	add_value(words, "--time", input->time);
	add_values(words, "--cpu", &input->cpus);
	add_values(words, "--pid", &input->pids);
	add_values(words, "--tid", &input->tids);
	if (input->load.counts) {
		strlist__add(words, "--counts");
		strlist__printf(words, "%u", input->load.counts);
	}
}

static void add_symbol_options(struct strlist *words, const struct symbol_args *symbols)
{
	if (symbols->common.modules)
		strlist__add(words, "--modules");
	if (symbols->common.trust_binaries)
		strlist__add(words, "--trust-binaries");
	add_value(words, "--buildid-dir", symbols->common.buildid_dir);
	add_values(words, "--symbol-path", &symbols->symbol_path);
	add_values(words, "--symfs", &symbols->symfs);
	add_values(words, "--kallsyms", &symbols->kallsyms);
	add_values(words, "--vmlinux", &symbols->vmlinux);
}

struct strlist options_to_repeat(const struct input_args *input, const struct symbol_args *symbols,
				 const struct compare_opts *compare)
{
	struct strlist words = { 0 };

	add_input_options(&words, input);
	add_symbol_options(&words, symbols);
	add_patterns(&words, "-C", &compare->filters.patterns[NAME_COMM]);
	add_patterns(&words, "-d", &compare->filters.patterns[NAME_DSO]);
	add_values(&words, "--rename", &compare->names.renames.typed);
	return words;
}

bool options_depend_on_position(const struct input_args *input, const struct symbol_args *symbols)
{
	bool has_time_for_each = input->time && !time_is_in_percent(input->time);

	return (has_time_for_each && input->paths.len > 2) || symbols->symfs.len > 2 ||
	       symbols->kallsyms.len > 2 || symbols->vmlinux.len > 2;
}
