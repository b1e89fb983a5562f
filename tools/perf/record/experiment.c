// SPDX-License-Identifier: GPL-2.0
#include "record/experiment.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/alloc.h"
#include "record/recorder.h"
#include "record/shell.h"
#include "record/syntax.h"

static const char *const side_names[] = { "old", "new" };

struct lab {
	const struct experiment_opts *opts;
	struct supervisor supervisor;
	struct strlist perf_args; /* The user's, and what the trial showed to be needed. */
	unsigned int done;
};

char *experiment_opts__run_name(const struct experiment_opts *opts, unsigned int index)
{
	const char *side = side_names[index / opts->nr_runs];
	unsigned int number = index % opts->nr_runs + 1;

	return opts->keep ? xasprintf("%s/%s-%u.data", opts->keep, side, number) :
			    xasprintf("%s run %u", side, number);
}

/* Makes the folder, and refuses to overwrite what was kept there before. */
static int experiment_opts__check_keep(const struct experiment_opts *opts, struct error *err)
{
	if (!opts->keep)
		return 0;
	if (mkdir(opts->keep, 0777) && errno != EEXIST)
		return error__system(err, opts->keep);
	for (unsigned int i = 0; i < 2 * opts->nr_runs; i++) {
		AUTO_FREE char *path = experiment_opts__run_name(opts, i);
		struct stat status;

		if (!lstat(path, &status))
			return error__set(err, -EEXIST,
					  "%s exists; remove it, or give --keep another folder",
					  path);
		if (errno != ENOENT)
			return error__system(err, opts->keep);
	}
	return 0;
}

/* With @recording 0, the command only warms up. */
static int lab__run(struct lab *lab, int side, int recording, struct error *err)
{
	const struct experiment_opts *opts = lab->opts;
	AUTO_FREE char *role = xasprintf("the %s command", side_names[side]);
	AUTO_FREE char *what = xasprintf("%s %s", recording ? "Recording" : "Warming up", role);
	struct shell_job preparation = { opts->prepare[side], "the --prepare command",
					 .show_output = opts->show_output,
					 .may_leave_processes = true };
	struct shell_job job = { opts->commands[side], role, opts->show_output,
				 recording ? &lab->perf_args : NULL, .recording = recording };

	if (opts->progress)
		opts->progress(what, lab->done++, 2 * (opts->nr_warmups + opts->nr_runs));

	int failure = preparation.command ? shell_job__run(&preparation, &lab->supervisor, err) : 0;

	return failure ?: shell_job__run(&job, &lab->supervisor, err);
}

static int lab__record(struct lab *lab, struct experiment *experiment, unsigned int index,
		       struct error *err)
{
	AUTO_FREE char *path = lab->opts->keep ? experiment_opts__run_name(lab->opts, index) : NULL;
	int fd = path ? lift_fd(open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) :
			open_scratch_file(err);

	if (fd < 0)
		return path ? error__system(err, path) : fd;
	experiment->fds[index] = fd;

	int failure = lab__run(lab, index >= lab->opts->nr_runs, fd, err);

	if (failure && path)
		unlink(path);
	return failure;
}

static int lab__record_nothing(struct lab *lab, bool *follows_children, struct error *err)
{
	CLEANUP(close_fd) int recording = open_scratch_file(err);
	struct shell_job job = { ":", "a trial", .perf_args = &lab->perf_args,
				 .recording = recording };

	if (recording < 0)
		return recording;

	int failure = shell_job__run(&job, &lab->supervisor, err);

	*follows_children = failure || recording_follows_children(&lab->perf_args, recording);
	return failure;
}

/* So that a perf that will not work says so before a long warm-up, not after it. */
static int lab__try_perf(struct lab *lab, struct error *err)
{
	bool follows_children = true;

	vector__for_each(&lab->opts->perf_args, arg)
		strlist__add(&lab->perf_args, *arg);

	int failure = lab__record_nothing(lab, &follows_children, err);

	/* Denied the kernel's samples, perf still asks for its frames, which some kernels refuse.
	 */
	if (failure == -EPERM) {
		strlist__add(&lab->perf_args, "--user-callchains");
		failure = lab__record_nothing(lab, &follows_children, err);
	}
	for (int side = 0; !follows_children && side < 2; side++)
		if (!command_replaces_shell(lab->opts->commands[side]))
			return error__set(
				err, -EINVAL,
				"with :S, --per-thread or --no-inherit, perf follows no child process, so it "
				"would measure only the shell that runs '%s'. Give one program, or end the "
				"command with exec, as in 'cd dir && exec ./app'",
				lab->opts->commands[side]);
	return failure;
}

int experiment__run(struct experiment *experiment, const struct experiment_opts *opts,
		    struct error *err)
{
	struct lab lab = { .opts = opts };
	int failure = supervisor__init(&lab.supervisor, err);

	if (!failure)
		failure = experiment_opts__check_keep(opts, err) ?: lab__try_perf(&lab, err);
	experiment->nr_runs = 2 * opts->nr_runs;
	experiment->fds = xcalloc(experiment->nr_runs, sizeof(*experiment->fds));
	for (unsigned int i = 0; !failure && i < 2 * opts->nr_warmups; i++)
		failure = lab__run(&lab, (int)(i % 2), 0, err);
	/* Old, new, new, old: a steady drift falls on both alike, and each is first as often. */
	for (unsigned int i = 0; !failure && i < experiment->nr_runs; i++)
		failure =
			lab__record(&lab, experiment, (i + 1) / 2 % 2 * opts->nr_runs + i / 2, err);
	if (opts->progress)
		opts->progress(NULL, 0, 0);
	strlist__exit(&lab.perf_args);
	supervisor__exit(&lab.supervisor);
	return failure;
}

void experiment__exit(struct experiment *experiment)
{
	for (unsigned int i = 0; i < experiment->nr_runs; i++)
		close_fd(&experiment->fds[i]);
	free(experiment->fds);
}
