// SPDX-License-Identifier: GPL-2.0
#include "ui/notes/next-step.h"

#include <glob.h>
#include <unistd.h>

#include "findings/finding.h"
#include "match/inlined.h"
#include "ui/notes/bisection.h"

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@"
#define SUGGESTED_FOLDER "runs"

/* Every function here returns text for the caller to free. */

static char *shell_word(const char *text)
{
	return text[strspn(text, PLAIN_CHARACTERS)] ? shell_quote(text) : xstrdup(text);
}

static bool pattern__gives(const char *pattern, const struct strlist *paths)
{
	glob_t found = { 0 };
	bool is_same = !glob(pattern, 0, NULL, &found) && found.gl_pathc == paths->len;

	for (size_t i = 0; is_same && i < found.gl_pathc; i++)
		is_same = strlist__has(paths, found.gl_pathv[i]);
	globfree(&found);
	return is_same;
}

/* With a * for its last number: old-*.data for old-1.data. NULL if there is no such pattern. */
static char *path__pattern(const char *path)
{
	size_t end = strlen(path), start;

	if (path[strspn(path, PLAIN_CHARACTERS)])
		return NULL;
	while (end && !strchr("0123456789", path[end - 1]))
		end--;
	for (start = end; start && strchr("0123456789", path[start - 1]);)
		start--;
	return end ? xasprintf("%.*s*%s", (int)start, path, path + end) : NULL;
}

static char *result__side_operands(const struct result *result, size_t side)
{
	CLEANUP(strlist__exit) struct strlist paths = { 0 };

	vector__for_each(&result->inputs, input)
		if (input->side == side)
			vector__push(&paths, shell_word(input->profile->path));

	AUTO_FREE char *pattern = paths.len > 1 ? path__pattern(*paths.items) : NULL;

	return pattern && pattern__gives(pattern, &paths) ? steal(pattern) :
							    strlist__join(&paths, " ");
}

static char *result__operands_to_type(const struct result *result, const struct ui_opts *opts)
{
	if (opts->inputs_are_temporary)
		return xstrdup(SUGGESTED_FOLDER "/old-*.data --vs " SUGGESTED_FOLDER "/new-*.data");

	AUTO_FREE char *old = result__side_operands(result, 0);
	AUTO_FREE char *new = result__side_operands(result, result->findings->side);

	return xasprintf("%s --vs %s", old, new);
}

static char *ui_opts__how_to_record(const struct ui_opts *opts)
{
	const struct bisection *bisection = opts->bisection;

	if (!opts->inputs_are_temporary)
		return xstrdup("");
	if (!bisection)
		return xstrdup(" run this again with --keep " SUGGESTED_FOLDER ", and then");
	return xstrdup(" record the commit with 'perfdelta run --revs COMMIT^..COMMIT "
		       "--keep " SUGGESTED_FOLDER "' and the same build and command, and then");
}

/* Whether the inputs can be named again: a pipe cannot, nor one file that holds both sides. */
static bool result__can_be_reloaded(const struct result *result, const struct ui_opts *opts)
{
	const char *first = result->inputs.items->profile->path;

	if (opts->cannot_repeat_options)
		return false;
	if (opts->inputs_are_temporary)
		return !opts->bisection || opts->bisection->steps.len;
	vector__for_each(&result->inputs, input) {
		const char *path = input->profile->path;

		if (access(path, R_OK) || starts_with(path, "/dev/") ||
		    (input->side && !strcmp(path, first)))
			return false;
	}
	return true;
}

struct next_step {
	const char *before, *after; /* What it shows, around the function's name. */
	const char *command;
	const char *selector; /* The options that the name follows. NULL for annotate. */
};

/* NULL if the inputs have no more to show. */
static const struct next_step *finding__next_step(const struct finding *finding,
						  const struct result *result)
{
	static const struct next_step lines = { "", " line by line", "annotate", NULL };
	static const struct next_step callees = { "what ", " calls", "diff",
						  "--children -g callees -S" };
	static const struct next_step callers = { "what calls ", "", "diff", "-g callers -S" };

	if (finding->kind == FINDING_CALLEES || finding->kind == FINDING_WAITING)
		return &callees;
	if (finding->kind != FINDING_SELF)
		return NULL;
	if (finding->is_foreign || (finding->code == CODE_SAME && finding->has_callers))
		return finding->has_callers ? &callers : NULL;
	return finding->nr_lines || !result->inputs.items->profile->is_named ? &lines : NULL;
}

/* Without its operands. It repeats the options that the function's name depends on. */
static char *next_step__command(const struct next_step *step, const struct result *result,
				const struct ui_opts *opts, uint32_t symbol)
{
	const struct names_opts *naming = &result->opts->names;
	CLEANUP(strlist__exit) struct strlist words = { 0 };

	strlist__add(&words, step->command);
	vector__for_each(&opts->options_to_repeat, word)
		vector__push(&words, shell_word(*word));
	if (naming->inlines)
		strlist__add(&words, "--inline");
	if (step->selector) {
		if (naming->full_names)
			strlist__add(&words, "--full-names");
		if (naming->match == MATCH_EXACT)
			strlist__add(&words, "--match exact");
		strlist__add(&words, step->selector);
	} else if (naming->inlines) {
		/* annotate takes a function of the binary, and shows inlined code within it. */
		symbol = names__main_host(result->names, symbol);
	}
	vector__push(&words, shell_word(names__get(result->names, symbol)->text));
	return strlist__join(&words, " ");
}

void result__describe_next_step(const struct result *result, const struct ui_opts *opts,
				struct strlist *lines)
{
	if (!result->findings || !result->findings->list.len)
		return;

	const struct finding *finding = result->findings->list.items;
	const struct next_step *step = finding__next_step(finding, result);
	const char *name = names__get(result->names, finding->lines_of)->text;

	if (!step || *name == '[' || !result__can_be_reloaded(result, opts))
		return;
	/* A call tree is what the user has just asked for. */
	if (result->opts->trees.shown)
		return;

	AUTO_FREE char *how = ui_opts__how_to_record(opts);
	AUTO_FREE char *command = next_step__command(step, result, opts, finding->lines_of);
	AUTO_FREE char *operands = result__operands_to_type(result, opts);

	strlist__printf(lines, "To see %s%s%s,%s type:", step->before, name, step->after, how);
	strlist__printf(lines, "  perfdelta %s %s", command, operands);
}
