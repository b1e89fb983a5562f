// SPDX-License-Identifier: GPL-2.0
#include "revisions/checkouts.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/atomic-file.h"
#include "lib/embed.h"
#include "record/child.h"
#include "record/shell.h"

EMBED(checkout_script, "revisions/checkout.bash");

/* As long as a short hash, since the length of a program's path moves its stack. */
#define WORK_TREE "working-tree"

/*
 * The janitor removes the folder when its input ends, which it does however we end. It is left to
 * run in the background, so that it is no child of ours and an interrupt does not end it.
 */
static int checkouts__start_janitor(struct checkouts *checkouts, struct error *err)
{
	const char *const argv[] = {
		"/bin/sh",
		"-c",
		"exec 2>/dev/null; cd /; trap '' HUP INT TERM; (read -r _ <&3; chmod -R u+rwX \"$1\"; rm -rf \"$1\") &",
		"sh",
		checkouts->root,
		NULL
	};
	int fds[NR_CHILD_FDS] = { 0 }, input[2], output[2];
	sigset_t mask;

	if (pipe2(input, O_CLOEXEC) || pipe2(output, O_CLOEXEC))
		return error__system(err, "cannot make a pipe");
	checkouts->janitor[0] = lift_fd(input[1]);
	checkouts->janitor[1] = lift_fd(output[0]);
	fds[3] = lift_fd(input[0]);
	fds[STDOUT_FILENO] = lift_fd(output[1]);
	sigemptyset(&mask);

	pid_t child = spawn_child(argv, fds, &mask);

	close_fd(&fds[3]);
	close_fd(&fds[STDOUT_FILENO]);
	if (child < 0)
		return error__set(err, child, "cannot start /bin/sh: %s", strerror(-child));
	waitpid(child, NULL, 0);
	return 0;
}

int checkouts__open(struct checkouts *checkouts, const struct checkouts_opts *opts,
		    struct error *err)
{
	AUTO_FREE char *path = opts->keep ? xasprintf("%s/builds", opts->keep) :
					    xasprintf("%s/perfdelta-XXXXXX", temporary_folder());

	checkouts->opts = *opts;
	if (repository__open(&checkouts->repository, err))
		return -EINVAL;
	if (opts->keep && mkdir(opts->keep, 0777) && errno != EEXIST)
		return error__system(err, opts->keep);
	if (opts->keep ? mkdir(path, 0777) : !mkdtemp(path))
		return error__system(err, path);
	checkouts->root = realpath(path, NULL);
	if (!checkouts->root)
		return error__system(err, path);
	return opts->keep ? 0 : checkouts__start_janitor(checkouts, err);
}

void checkouts__exit(struct checkouts *checkouts)
{
	char nothing;

	close_fd(&checkouts->janitor[0]);
	while (checkouts->janitor[1] > 0 && read(checkouts->janitor[1], &nothing, 1) > 0)
		;
	close_fd(&checkouts->janitor[1]);
	vector__for_each(&checkouts->all, built) {
		free(built->folder);
		free(built->failure);
	}
	vector__exit(&checkouts->all);
	free(checkouts->root);
	repository__exit(&checkouts->repository);
}

/* An interrupt ends the program, once the job has left no process. */
static int shell_job__run_alone(const struct shell_job *job, struct error *err)
{
	struct supervisor supervisor;
	int ret = supervisor__init(&supervisor, err) ?: shell_job__run(job, &supervisor, err);

	supervisor__exit(&supervisor);
	return ret;
}

static int checkouts__check_out(const struct checkouts *checkouts, const struct commit *commit,
				const char *name, struct error *err)
{
	AUTO_FREE char *path = xasprintf("%s/%s", checkouts->root, name);
	AUTO_FREE char *script = shell_quote(checkout_script);
	AUTO_FREE char *source = shell_quote(checkouts->repository.top);
	AUTO_FREE char *copy = shell_quote(path);
	AUTO_FREE char *command =
		xasprintf("bash -c %s checkout %s %s %s", script, source, copy, commit->hash);
	AUTO_FREE char *role = xasprintf("the checkout of %s", name);

	return shell_job__run_alone(
		&(struct shell_job){ command, role, .may_leave_processes = true, .is_ours = true },
		err);
}

static int checkouts__make(const struct checkouts *checkouts, struct built_revision *built,
			   struct error *err)
{
	AUTO_FREE char *name =
		xstrndup(*built->commit.hash ? built->commit.hash : WORK_TREE, SHORT_HASH);
	AUTO_FREE char *role = xasprintf("the build of %s", name);
	AUTO_FREE char *what = xasprintf("Building %s", name);

	built->folder = xasprintf("%s/%s/%s", checkouts->root, name, checkouts->repository.prefix);
	if (checkouts->opts.announce)
		checkouts->opts.announce(what);

	int ret = checkouts__check_out(checkouts, &built->commit, name, err);
	/* A build may leave a server behind, as Gradle does. */
	struct shell_job job = { checkouts->opts.command, role, checkouts->opts.show_output,
				 .may_leave_processes = true, .folder = built->folder };

	if (!ret && access(built->folder, F_OK))
		return error__set(err, -ENOENT,
				  "%s has no folder %s; run perfdelta from a folder that it has",
				  name, checkouts->repository.prefix);
	return ret ?: shell_job__run_alone(&job, err);
}

static struct built_revision *checkouts__find(const struct checkouts *checkouts,
					      const struct commit *commit)
{
	vector__for_each(&checkouts->all, built)
		if (!strcmp(built->commit.hash, commit->hash))
			return built;
	return NULL;
}

int checkouts__get(struct checkouts *checkouts, const struct commit *commit, const char **folder,
		   struct error *err)
{
	struct built_revision *built = checkouts__find(checkouts, commit);

	if (!built) {
		built = vector__push(&checkouts->all, { .commit = *commit });
		if (checkouts__make(checkouts, built, err))
			built->failure = xstrdup(err->message);
	}
	*folder = built->folder;
	return built->failure ? error__set(err, BUILD_FAILED, "%s", built->failure) : 0;
}
