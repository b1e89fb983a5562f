// SPDX-License-Identifier: GPL-2.0
#include "record/experiment.h"

#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/alloc.h"
#include "lib/clock.h"
#include "record/syntax.h"
#include "record/turns.h"

static const char *const side_names[] = { "old", "new" };
static const char *const roles[] = { "the old command", "the new command" };

struct experiment {
	const struct experiment_opts *opts;
	recording_consumer *consume;
	void *context;
	struct supervisor supervisor;
	struct sampling sampling;
	struct workload workloads[2]; /* Of the latest runs. */
	struct strlist perf_args, warnings;
	unsigned int nr_pairs, nr_steps_done, nr_steps;
};

char *experiment_opts__run_name(const struct experiment_opts *opts, int side, unsigned int run)
{
	if (opts->keep)
		return xasprintf("%s/%s-%u.data", opts->keep, side_names[side], run + 1);
	return xasprintf("%s run %u", side_names[side], run + 1);
}

/* Makes the folder, and refuses to overwrite what was kept there before. */
static int experiment_opts__check_keep(const struct experiment_opts *opts, struct error *err)
{
	if (!opts->keep)
		return 0;
	if (mkdir(opts->keep, 0777) && errno != EEXIST)
		return error__system(err, opts->keep);
	for (unsigned int i = 0; i < 2 * opts->max_runs; i++) {
		AUTO_FREE char *path = experiment_opts__run_name(opts, (int)(i % 2), i / 2);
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

static int experiment__record_nothing(const struct strlist *args, void *context, struct error *err)
{
	struct experiment *experiment = context;
	struct shell_job job = { ":", "a trial", .perf_args = args,
				 .recording = open_scratch_file(err) };

	if (job.recording < 0)
		return job.recording;

	int failure = shell_job__run(&job, &experiment->supervisor, err);

	if (failure)
		close(job.recording);
	return failure ?: job.recording;
}

static int experiment__check_commands(const struct experiment *experiment, struct error *err)
{
	for (int side = 0; !experiment->sampling.follows_children && side < 2; side++) {
		const char *command = experiment->opts->sides[side].command;

		if (!command_replaces_shell(command))
			return error__set(
				err, -EINVAL,
				"with :S, --per-thread or --no-inherit, perf follows no child process, so it "
				"would measure only the shell that runs '%s'. Give one program, or end the "
				"command with exec, as in 'cd dir && exec ./app'",
				command);
	}
	return 0;
}

struct experiment *experiment__new(const struct experiment_opts *opts, recording_consumer *consume,
				   void *context, struct error *err)
{
	SCOPED(experiment) experiment = xcalloc(1, sizeof(*experiment));

	*experiment = (struct experiment){ .opts = opts, .consume = consume, .context = context };
	if (supervisor__init(&experiment->supervisor, err) ||
	    experiment_opts__check_keep(opts, err) ||
	    sampling__init(&experiment->sampling, &opts->sampling, experiment__record_nothing,
			   experiment, err) ||
	    experiment__check_commands(experiment, err))
		return NULL;
	return steal(experiment);
}

void experiment__delete(struct experiment *experiment)
{
	if (!experiment)
		return;
	if (experiment->opts->progress)
		experiment->opts->progress(NULL, 0, 0);
	supervisor__exit(&experiment->supervisor);
	sampling__exit(&experiment->sampling);
	strlist__exit(&experiment->perf_args);
	strlist__exit(&experiment->warnings);
	free(experiment);
}

const struct strlist *experiment__warnings(const struct experiment *experiment)
{
	return &experiment->warnings;
}

static void experiment__announce(struct experiment *experiment, const char *verb, const char *role)
{
	AUTO_FREE char *what = xasprintf("%s %s", verb, role);

	if (experiment->opts->progress)
		experiment->opts->progress(what, experiment->nr_steps_done++, experiment->nr_steps);
}

static struct shell_job experiment__job(const struct experiment *experiment, int side)
{
	return (struct shell_job){ .command = experiment->opts->sides[side].command,
				   .role = roles[side],
				   .folder = experiment->opts->sides[side].folder,
				   .show_output = experiment->opts->show_output };
}

static int experiment__prepare(struct experiment *experiment, int side, struct error *err)
{
	struct shell_job job = experiment__job(experiment, side);

	job.command = experiment->opts->sides[side].prepare;
	job.role = "the --prepare command";
	job.may_leave_processes = true;
	return job.command ? shell_job__run(&job, &experiment->supervisor, err) : 0;
}

/* The clock, and the totals of all the processes that we and our children have waited for. */
static struct workload workload__so_far(void)
{
	struct rusage usage = { 0 };

	getrusage(RUSAGE_CHILDREN, &usage);
	return (struct workload){
		.wall = (double)clock__nanoseconds() / 1e9,
		.cpu = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
		       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
		.nr_switches = (double)(usage.ru_nvcsw + usage.ru_nivcsw),
	};
}

static struct workload workload__since(struct workload start)
{
	struct workload now = workload__so_far();

	return (struct workload){ now.wall - start.wall, now.cpu - start.cpu,
				  now.nr_switches - start.nr_switches };
}

static int experiment__warm_up(struct experiment *experiment, int side, struct error *err)
{
	struct shell_job job = experiment__job(experiment, side);

	experiment__announce(experiment, "Warming up", job.role);

	int failure = experiment__prepare(experiment, side, err);
	struct workload start = workload__so_far();

	failure = failure ?: shell_job__run(&job, &experiment->supervisor, err);
	experiment->workloads[side] = workload__since(start);
	return failure;
}

/* A run on its way from an empty file to the consumer. */
struct recorded_run {
	struct shell_job job;
	char *path; /* Of a file for --keep, until the recording is complete. */
};

static void recorded_run__exit(struct recorded_run *run)
{
	close_fd(&run->job.recording);
	if (run->path)
		unlink(run->path);
	free(run->path);
}

static int experiment__begin_run(struct experiment *experiment, int side, struct recorded_run *run,
				 struct error *err)
{
	const struct experiment_opts *opts = experiment->opts;

	run->job = experiment__job(experiment, side);
	run->job.perf_args = &experiment->perf_args;
	if (opts->keep) {
		AUTO_FREE char *path = experiment_opts__run_name(opts, side, experiment->nr_pairs);

		run->job.recording =
			lift_fd(open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
		if (run->job.recording < 0)
			return error__system(err, path);
		run->path = steal(path);
	} else {
		run->job.recording = open_scratch_file(err);
	}
	return run->job.recording < 0 ? -EIO : experiment__prepare(experiment, side, err);
}

static int experiment__end_run(struct experiment *experiment, int side, struct recorded_run *run,
			       struct error *err)
{
	int recording = run->job.recording;

	run->job.recording = 0;
	free(steal(run->path));
	return experiment->consume(side, recording, experiment->context, err);
}

static int experiment__record_alone(struct experiment *experiment, int side, struct error *err)
{
	CLEANUP(recorded_run__exit) struct recorded_run run = { 0 };

	experiment__announce(experiment, "Recording", roles[side]);

	int failure = experiment__begin_run(experiment, side, &run, err);

	failure = failure ?: shell_job__run(&run.job, &experiment->supervisor, err);
	return failure ?: experiment__end_run(experiment, side, &run, err);
}

static int experiment__record_in_turns(struct experiment *experiment, int first, struct error *err)
{
	CLEANUP(recorded_run__exit) struct recorded_run one = { 0 };
	CLEANUP(recorded_run__exit) struct recorded_run other = { 0 };

	experiment__announce(experiment, "Recording", "both commands in turns");

	int failure = experiment__begin_run(experiment, first, &one, err);

	failure = failure ?: experiment__begin_run(experiment, !first, &other, err);
	failure = failure ?: run_in_turns(&one.job, &other.job, &experiment->supervisor, err);
	failure = failure ?: experiment__end_run(experiment, first, &one, err);
	return failure ?: experiment__end_run(experiment, !first, &other, err);
}

static int experiment__record_pair(struct experiment *experiment, struct error *err)
{
	/* Old, new, new, old: a steady drift falls on both alike, and each is first as often. */
	int first = (int)(experiment->nr_pairs % 2);

	if (experiment->opts->interleave)
		return experiment__record_in_turns(experiment, first, err);

	int failure = experiment__record_alone(experiment, first, err);

	return failure ?: experiment__record_alone(experiment, !first, err);
}

static void experiment__fit_sampling(struct experiment *experiment)
{
	sampling__fit(&experiment->sampling, experiment->workloads, &experiment->warnings);
	strlist__exit(&experiment->perf_args);
	experiment->perf_args = sampling__args(&experiment->sampling);
}

/* Without a warm-up, the first pair stands in for it, and can only lower the rate of the others. */
static int experiment__record_unmeasured(struct experiment *experiment, struct error *err)
{
	struct workload *workloads = experiment->workloads, start = workload__so_far();

	workloads[0].nr_switches = workloads[1].nr_switches = NAN;
	experiment__fit_sampling(experiment);

	int failure = experiment__record_pair(experiment, err);

	workloads[0].cpu = workload__since(start).cpu / 2;
	experiment__fit_sampling(experiment);
	return failure;
}

static int experiment__record_first(struct experiment *experiment, struct error *err)
{
	if (!experiment->opts->nr_warmups)
		return experiment__record_unmeasured(experiment, err);
	for (unsigned int i = 0; i < 2 * experiment->opts->nr_warmups; i++) {
		int failure = experiment__warm_up(experiment, (int)(i % 2), err);

		if (failure)
			return failure;
	}
	experiment__fit_sampling(experiment);
	return experiment__record_pair(experiment, err);
}

int experiment__add_pair(struct experiment *experiment, unsigned int goal, struct error *err)
{
	const struct experiment_opts *opts = experiment->opts;

	experiment->nr_steps = 2 * opts->nr_warmups + (opts->interleave ? goal : 2 * goal);

	int failure = experiment->nr_pairs ? experiment__record_pair(experiment, err) :
					     experiment__record_first(experiment, err);

	experiment->nr_pairs++;
	return failure;
}
