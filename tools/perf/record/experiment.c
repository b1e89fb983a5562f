// SPDX-License-Identifier: GPL-2.0
#include "record/experiment.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/shell.h"

static const char *const side_names[] = { "old", "new" };

struct lab {
	const struct experiment_opts *opts;
	struct supervisor supervisor;
	unsigned int done;
};

/* Names the runs, and refuses to overwrite any that were kept before. */
static int experiment__plan(struct experiment *experiment, const struct experiment_opts *opts,
			    struct error *err)
{
	if (opts->keep && mkdir(opts->keep, 0777) && errno != EEXIST)
		return error__system(err, opts->keep);
	for (unsigned int i = 0; i < 2 * opts->nr_runs; i++) {
		const char *side = side_names[i / opts->nr_runs];
		unsigned int number = i % opts->nr_runs + 1;
		char *name = opts->keep ? xasprintf("%s/%s-%u.data", opts->keep, side, number) :
					  xasprintf("%s run %u", side, number);
		struct stat status;

		vector__push(experiment, { .name = name, .fd = -1 });
		if (opts->keep && !lstat(name, &status))
			return error__set(err, -EEXIST,
					  "%s exists; remove it, or give --keep another folder",
					  name);
	}
	return 0;
}

/* With @recording 0, the command only warms up. */
static int lab__run(struct lab *lab, int side, int recording, double *seconds, struct error *err)
{
	const struct experiment_opts *opts = lab->opts;
	AUTO_FREE char *role = xasprintf("the %s command", side_names[side]);
	AUTO_FREE char *what = xasprintf("%s %s", recording ? "Recording" : "Warming up", role);
	struct shell_job preparation = { opts->prepare[side], "the --prepare command",
					 .show_output = opts->show_output };
	struct shell_job job = { opts->commands[side], role, opts->show_output,
				 recording ? &opts->perf_args : NULL, recording };

	if (opts->progress)
		opts->progress(what, lab->done++, 2 * (opts->nr_warmups + opts->nr_runs));

	int failure = preparation.command ?
			      shell_job__run(&preparation, &lab->supervisor, seconds, err) :
			      0;

	return failure ?: shell_job__run(&job, &lab->supervisor, seconds, err);
}

static int lab__record(struct lab *lab, int side, struct recorded_run *run, struct error *err)
{
	const char *keep = lab->opts->keep;

	run->fd = keep ? lift_fd(open(run->name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) :
			 open_scratch_file(err);
	if (run->fd < 0)
		return keep ? error__system(err, run->name) : run->fd;
	run->path = xasprintf("/dev/fd/%d", run->fd);

	int failure = lab__run(lab, side, run->fd, &run->seconds, err);

	if (failure && keep)
		unlink(run->name);
	return failure;
}

/* So that a perf that will not work says so before a long warm-up, not after it. */
static int lab__try_perf(struct lab *lab, struct error *err)
{
	struct shell_job job = { ":", "a trial", .perf_args = &lab->opts->perf_args,
				 .recording = open_scratch_file(err) };
	double seconds;

	if (job.recording < 0)
		return job.recording;

	int failure = shell_job__run(&job, &lab->supervisor, &seconds, err);

	close(job.recording);
	return failure;
}

int experiment__run(struct experiment *experiment, const struct experiment_opts *opts,
		    struct error *err)
{
	struct lab lab = { .opts = opts };
	int failure = supervisor__init(&lab.supervisor, err)	      ?:
			      experiment__plan(experiment, opts, err) ?:
									lab__try_perf(&lab, err);
	double seconds;

	for (unsigned int i = 0; !failure && i < 2 * opts->nr_warmups; i++)
		failure = lab__run(&lab, (int)(i % 2), 0, &seconds, err);
	/* Old, new, new, old: a steady drift falls on both sides alike, and each follows the other
	 * as often. */
	for (unsigned int i = 0; !failure && i < 2 * opts->nr_runs; i++) {
		int side = (int)((i + 1) / 2 % 2);

		failure = lab__record(&lab, side, &experiment->items[side * opts->nr_runs + i / 2],
				      err);
	}
	if (opts->progress)
		opts->progress(NULL, 0, 0);
	supervisor__exit(&lab.supervisor);
	return failure;
}

void experiment__exit(struct experiment *experiment)
{
	vector__for_each(experiment, run) {
		if (run->fd >= 0)
			close(run->fd);
		free(run->path);
		free(run->name);
	}
	vector__exit(experiment);
}
