// SPDX-License-Identifier: GPL-2.0
#include "table/change-opts.h"

#include <math.h>

int change_opts__parse_work(struct change_opts *opts, const char *text, struct error *err)
{
	const double smallest = 1e-9, largest = 1e18;

	opts->work.len = 0;
	for (const char *at = text;; at += *at == ',') {
		char *end;
		double work = strtod(at, &end);

		if (!(work >= smallest && work <= largest))
			return error__set(
				err, -EINVAL,
				"'%s' is not a list of numbers above 0, as in 76000,25000", text);
		vector__push(&opts->work, work);
		at = end + strspn(end, " \t\r\n");
		if (!*at)
			return 0;
	}
}

int change_opts__parse_gate(struct change_opts *opts, const char *text, struct error *err)
{
	char *end;

	opts->has_gate = true;
	opts->fail_above = strtod(text, &end);
	if (end == text || end[*end == '%'] || !isfinite(opts->fail_above) || opts->fail_above < 0)
		return error__set(err, -EINVAL, "'%s' is not a percentage of 0 or more, as in 5",
				  text);
	return 0;
}

int change_opts__parse_fail_on(struct change_opts *opts, const char *text, struct error *err)
{
	static const char *const words[] = { "total", "rows", "wall" };
	AUTO_FREE char *copy = xstrdup(text);
	char *rest, *word = strtok_r(copy, ", \t", &rest);

	for (opts->fail_on = 0; word; word = strtok_r(NULL, ", \t", &rest)) {
		size_t i = 0;

		while (i < ARRAY_SIZE(words) && strcasecmp(word, words[i]) != 0)
			i++;
		if (i == ARRAY_SIZE(words))
			break;
		opts->fail_on |= 1U << i;
	}
	if (word || !opts->fail_on)
		return error__set(err, -EINVAL, "'%s' is not a list of total, rows and wall", text);
	return 0;
}

int change_opts__check(const struct change_opts *opts, size_t nr_inputs, size_t nr_sides,
		       struct error *err)
{
	if (opts->fail_on && !opts->has_gate)
		return error__set(err, -EINVAL,
				  "--fail-on chooses what --fail-above judges, so give that too");
	if (opts->work_unit && !opts->work.len)
		return error__set(err, -EINVAL,
				  "--unit names the unit of --work, so give that too");
	if (opts->work.len && opts->work.len != nr_sides && opts->work.len != nr_inputs)
		return error__set(
			err, -EINVAL,
			"--work takes a figure for each of the %zu sides or of the %zu runs, but got %zu",
			nr_sides, nr_inputs, opts->work.len);
	return 0;
}

void change_opts__exit(struct change_opts *opts)
{
	vector__exit(&opts->work);
}
