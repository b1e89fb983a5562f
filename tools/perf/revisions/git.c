// SPDX-License-Identifier: GPL-2.0
#include "revisions/git.h"

#include <stdio.h>
#include <sys/wait.h>

#define UNSHALLOW                                                                            \
	"This is a shallow clone, which may lack it: run 'git fetch --unshallow', or check " \
	"out with fetch-depth: 0 in GitHub Actions"

enum { SHELL_CANNOT_FIND = 127 };

char *shell_quote(const char *text)
{
	VECTOR(char) word = { 0 };

	vector__push(&word, '\'');
	for (; *text; text++)
		vector__append(&word, *text == '\'' ? "'\\''" : text, *text == '\'' ? 4 : 1);
	vector__append(&word, "'", sizeof("'"));
	return word.items;
}

/* Adds what git prints to @lines, and returns its exit status. @args must be quoted already. */
PRINTF_LIKE(3, 4)
static int git(const struct repository *repository, struct strlist *lines, const char *args, ...)
{
	AUTO_FREE char *top = shell_quote(repository->top ?: ".");
	AUTO_FREE char *line = NULL;
	size_t size = 0;
	va_list values;

	va_start(values, args);

	AUTO_FREE char *words = xvasprintf(args, values);
	AUTO_FREE char *command =
		xasprintf("exec 2>/dev/null; git -C %s %s </dev/null", top, words);
	FILE *output = popen(command, "re"); /* NOLINT(cert-env33-c): every word is quoted. */

	va_end(values);
	if (!output)
		return SHELL_CANNOT_FIND;
	while (getline(&line, &size, output) > 0)
		vector__push(lines, xstrndup(line, strcspn(line, "\n")));

	int status = pclose(output);

	return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

/* In a hook these name the user's repository, and would lead a checkout or a build back into it. */
static void repository__leave_environment(const struct repository *repository)
{
	CLEANUP(strlist__exit) struct strlist names = { 0 };

	git(repository, &names, "rev-parse --local-env-vars");
	vector__for_each(&names, name)
		if (!starts_with(*name, "GIT_CONFIG_"))
			unsetenv(*name);
}

int repository__open(struct repository *repository, struct error *err)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	repository__leave_environment(repository);

	int status = git(repository, &lines, "rev-parse --show-toplevel --show-prefix 2>&1");

	if (status == SHELL_CANNOT_FIND)
		return error__set(err, -ENOENT, "git is not on PATH; install it");
	if (status || lines.len != 2)
		return error__set(
			err, -EINVAL,
			"this folder is not in a git work tree; run perfdelta inside the project's checkout (git said: %s)",
			lines.len ? lines.items[0] : "nothing");
	repository->top = xstrdup(lines.items[0]);
	repository->prefix = xstrdup(lines.items[1]);
	return 0;
}

void repository__exit(struct repository *repository)
{
	free(repository->top);
	free(repository->prefix);
}

/* Ends the message about a commit that was not found. */
static int repository__advise(const struct repository *repository, const char *otherwise,
			      struct error *err)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	git(repository, &lines, "rev-parse --is-shallow-repository");
	error__append(err, ". %s", strlist__has(&lines, "true") ? UNSHALLOW : otherwise);
	return -EINVAL;
}

static struct commit commit__of(const char *hash)
{
	struct commit commit;

	snprintf(commit.hash, sizeof(commit.hash), "%s", hash);
	return commit;
}

static int repository__find(const struct repository *repository, const char *name,
			    struct commit *commit, struct error *err)
{
	CLEANUP(strlist__exit) struct strlist objects = { 0 };
	CLEANUP(strlist__exit) struct strlist commits = { 0 };
	AUTO_FREE char *word = shell_quote(*name ? name : "HEAD");

	/* In two steps, since a name such as :/text would take ^{commit} for more of its text. */
	if (*name == '-' || *name == '^' ||
	    git(repository, &objects, "rev-parse --verify --quiet %s", word) || objects.len != 1 ||
	    git(repository, &commits, "rev-parse --verify --quiet '%s^{commit}'", *objects.items) ||
	    commits.len != 1) {
		error__printf(err, "git knows no commit '%s'", *name ? name : "HEAD");
		return repository__advise(repository, "Check the name with 'git log', or fetch it",
					  err);
	}
	*commit = commit__of(*commits.items);
	return 0;
}

int repository__merge_base(const struct repository *repository, const struct commit *a,
			   const struct commit *b, struct commit *base, struct error *err)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	if (git(repository, &lines, "merge-base %s %s", a->hash, b->hash) || !lines.len) {
		error__printf(err, "%.*s and %.*s have no common ancestor", SHORT_HASH, a->hash,
			      SHORT_HASH, b->hash);
		return repository__advise(repository,
					  "Write OLD..NEW to compare the two as they are", err);
	}
	*base = commit__of(*lines.items);
	return 0;
}

int repository__parse_range(const struct repository *repository, const char *range,
			    struct commit ends[2], struct error *err)
{
	const char *dots = strstr(range, "..");
	AUTO_FREE char *old = xstrndup(range, dots ? (size_t)(dots - range) : SIZE_MAX);
	bool from_base = dots && dots[2] == '.';
	int ret = repository__find(repository, old, &ends[0], err);

	ends[1] = (struct commit){ "" };
	if (!ret && dots)
		ret = repository__find(repository, dots + 2 + from_base, &ends[1], err);
	if (!ret && from_base)
		ret = repository__merge_base(repository, &ends[0], &ends[1], &ends[0], err);
	return ret;
}

int repository__list_history(const struct repository *repository, const struct commit *good,
			     const struct commit *bad, struct commits *history, struct error *err)
{
	CLEANUP(strlist__exit) struct strlist chain = { 0 };
	CLEANUP(strlist__exit) struct strlist descendants = { 0 };

	git(repository, &descendants, "rev-list --ancestry-path %s..%s", good->hash, bad->hash);
	if (!descendants.len) {
		error__printf(err, "no commits lead from %.*s to %.*s", SHORT_HASH, good->hash,
			      SHORT_HASH, bad->hash);
		return repository__advise(
			repository,
			"Give the older one first, or write GOOD...BAD to start from their merge base",
			err);
	}
	git(repository, &chain, "rev-list --first-parent --reverse %s..%s", good->hash, bad->hash);
	vector__push(history, *good);
	/* If @good came in by a merge, the first parents before that merge do not have it. */
	vector__for_each(&chain, hash)
		if (history->len > 1 || strlist__has(&descendants, *hash))
			vector__push(history, commit__of(*hash));
	return 0;
}

struct commits repository__merged_tips(const struct repository *repository,
				       const struct commit *merge)
{
	CLEANUP(strlist__exit) struct strlist parents = { 0 };
	struct commits tips = { 0 };

	git(repository, &parents, "rev-parse '%s^@'", merge->hash);
	for (size_t i = 1; i < parents.len; i++)
		vector__push(&tips, commit__of(parents.items[i]));
	return tips;
}

char *repository__subject(const struct repository *repository, const struct commit *commit)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	git(repository, &lines, "log -1 --no-show-signature --encoding=UTF-8 --format=%%s %s --",
	    commit->hash);
	return xstrdup(lines.len ? *lines.items : "");
}
