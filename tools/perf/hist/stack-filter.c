// SPDX-License-Identifier: GPL-2.0
#include "hist/stack-filter.h"

#include <regex.h>

#define DEFAULT_PARENT "^sys_|^do_page_fault" /* As in perf. */
#define REGEX_FLAGS (REG_EXTENDED | REG_NOSUB)

static const char *const option_names[NR_STACK_PATTERNS] = {
	[PATTERN_FOCUS] = "--focus",
	[PATTERN_IGNORE] = "--ignore",
	[PATTERN_PARENT] = "--parent",
};

int stack_opts__add_pattern(struct stack_opts *opts, enum stack_pattern kind, const char *regex,
			    struct error *err)
{
	regex_t compiled;
	char cause[128];
	int code;

	if (!*regex)
		return error__set(err, -EINVAL, "the regular expression is empty");
	code = regcomp(&compiled, regex, REGEX_FLAGS);
	if (code) {
		regerror(code, &compiled, cause, sizeof(cause));
		return error__set(err, -EINVAL, "bad regular expression '%s': %s", regex, cause);
	}
	regfree(&compiled);
	strlist__add(&opts->patterns[kind], regex);
	return 0;
}

bool stack_opts__drop_samples(const struct stack_opts *opts)
{
	return opts->patterns[PATTERN_FOCUS].len || opts->patterns[PATTERN_IGNORE].len ||
	       opts->exclude_other;
}

void stack_opts__describe(const struct stack_opts *opts, struct strlist *notes)
{
	AUTO_FREE char *focus = strlist__join(&opts->patterns[PATTERN_FOCUS], "' or '");
	AUTO_FREE char *ignore = strlist__join(&opts->patterns[PATTERN_IGNORE], "' or '");

	if (*focus)
		strlist__printf(notes, "Only stacks through '%s' count (--focus)", focus);
	if (opts->exclude_other)
		strlist__add(notes,
			     "Only stacks through a function that matches --parent count (-x)");
	if (*ignore)
		strlist__printf(notes, "Stacks through '%s' are left out (--ignore)", ignore);
}

void stack_opts__exit(struct stack_opts *opts)
{
	for (enum stack_pattern kind = 0; kind < NR_STACK_PATTERNS; kind++)
		strlist__exit(&opts->patterns[kind]);
}

static bool name__matches(const struct name *name, const regex_t *regex)
{
	if (name->key.kind != NAME_SYMBOL)
		return false;
	return !regexec(regex, name->text, 0, NULL, 0) ||
	       (name->brief && name->brief != name->text &&
		!regexec(regex, name->brief, 0, NULL, 0));
}

static void stack_filter__add(struct stack_filter *filter, enum stack_pattern kind,
			      const char *pattern, const struct names *names,
			      struct strlist *warnings)
{
	bool matched = false;
	regex_t regex;

	if (regcomp(&regex, pattern, REGEX_FLAGS))
		out_of_memory(); /* It compiled when it was given. */
	filter->matches = filter->matches ?: xcalloc(names->all.len, sizeof(*filter->matches));
	for (uint32_t id = 0; id < names->all.len; id++) {
		if (name__matches(names__get(names, id), &regex)) {
			filter->matches[id] |= 1U << kind;
			matched = true;
		}
	}
	regfree(&regex);
	if (!matched)
		strlist__printf(warnings,
				"no function matches %s '%s': run with --children -s symbol to see "
				"the names",
				option_names[kind], pattern);
}

void stack_filter__init(struct stack_filter *filter, const struct stack_opts *opts,
			bool wants_parent, struct names *names, struct strlist *warnings)
{
	struct name_key other = { NAME_PARENT,
				  .text = pool__add_string(&names->strings, "[other]") };

	*filter = (struct stack_filter){ .opts = opts, .other = names__add(names, other) };
	if (opts->patterns[PATTERN_FOCUS].len)
		filter->required |= 1U << PATTERN_FOCUS;
	if (opts->exclude_other)
		filter->required |= 1U << PATTERN_PARENT;
	for (enum stack_pattern kind = 0; kind < NR_STACK_PATTERNS; kind++)
		vector__for_each(&opts->patterns[kind], pattern)
			stack_filter__add(filter, kind, *pattern, names, warnings);
	if ((wants_parent || opts->exclude_other) && !opts->patterns[PATTERN_PARENT].len)
		stack_filter__add(filter, PATTERN_PARENT, DEFAULT_PARENT, names, warnings);
}

void stack_filter__exit(struct stack_filter *filter)
{
	free(filter->matches);
}

bool stack_filter__admits(const struct stack_filter *filter, const struct profile_names *names,
			  uint32_t frame, struct stack callers, uint32_t *parent)
{
	unsigned int seen = 0;

	*parent = filter->other;
	for (size_t i = 0; i <= callers.len; i++) {
		uint32_t name = names->frames[i ? stack__at(callers, i - 1) : frame];

		if (filter->matches[name] & ~seen & 1U << PATTERN_PARENT)
			*parent = name;
		seen |= filter->matches[name];
	}
	return (seen & (filter->required | 1U << PATTERN_IGNORE)) == filter->required;
}
