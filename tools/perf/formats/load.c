// SPDX-License-Identifier: GPL-2.0
#include "formats/load.h"
#include "profile/cpu-time.h"

#include <pthread.h>
#include <unistd.h>

#include "formats/format.h"
#include "lib/parallel.h"
#include "lib/text.h"
#include "session/directory.h"

/* Progress is passed on in steps of this many bytes, so that the threads seldom meet. */
enum { PROGRESS_STEP = 1 << 20 };

struct progress {
	pthread_mutex_t lock;
	uint64_t done, total;
};

struct task {
	struct load_job job; /* First, so that it leads back here. */
	struct progress *progress;
	uint64_t reported;
	struct profile *profile;
	int failure;
	struct error err;
};

static void task__report(struct load_job *job, uint64_t bytes_done)
{
	struct task *task = (struct task *)job;
	struct progress *progress = task->progress;

	if (!job->opts->progress || bytes_done < task->reported + PROGRESS_STEP)
		return;
	pthread_mutex_lock(&progress->lock);
	progress->done += bytes_done - task->reported;
	job->opts->progress(progress->done, progress->total, job->opts->progress_context);
	pthread_mutex_unlock(&progress->lock);
	task->reported = bytes_done;
}

/* A recording names files for us to open, so by default it must be the user's own, or root's. */
static int check_owner(const struct window *window, struct error *err)
{
	uid_t owner = window->stat.st_uid;

	if (!owner || owner == geteuid() || !strcmp(window->path, "-"))
		return 0;
	return error__set(err, -EPERM, "%s: it belongs to neither you nor root; -f reads it anyway",
			  window->path);
}

bool load_opts__want_event(const struct load_opts *opts, const char *name, const char *counts)
{
	return !opts->event || !*counts || !strcmp(opts->event, name) ||
	       !strcmp(opts->event, counts);
}

int error__no_event(struct error *err, const char *path, const char *wanted,
		    const struct strlist *present)
{
	AUTO_FREE char *list = strlist__join(present, ", ");

	return error__set(err, -EINVAL, "%s: it has no event '%s', only %s", path, wanted, list);
}

static bool profile__has_wanted_event(const struct profile *profile, const struct load_opts *opts)
{
	vector__for_each(&profile->events, event)
		if (load_opts__want_event(opts, profile__string(profile, event->name),
					  profile__string(profile, event->counts)))
			return true;
	return false;
}

/* The other events stay in the list, as dummies. */
static int profile__keep_event(struct profile *profile, const struct load_opts *given,
			       struct error *err)
{
	CLEANUP(strlist__exit) struct strlist others = { 0 };
	struct load_opts own_opts = *given, *opts = &own_opts;
	size_t kept = 0;

	if (!opts->event || !profile->events.len)
		return 0;
	if (!profile__has_wanted_event(profile, opts) && other_cpu_clock(opts->event))
		opts->event = other_cpu_clock(opts->event);
	vector__for_each(&profile->events, event) {
		const char *own = profile__string(profile, event->name);

		if (!load_opts__want_event(opts, own, profile__string(profile, event->counts))) {
			strlist__add(&others, own);
			event->dummy = true;
		}
	}
	if (others.len == profile->events.len)
		return error__no_event(err, profile->path, given->event, &others);
	vector__for_each(&profile->samples, sample)
		if (!profile->events.items[sample->key.event].dummy)
			profile->samples.items[kept++] = *sample;
	profile->samples.len = kept;
	return 0;
}

static int load_input__open(const struct load_input *input, const struct load_opts *opts,
			    struct window *window, struct error *err)
{
	int failure = symbol_opts__check(&input->symbols, err) ?:
			      input->fd ? window__open_fd(window, input->path, input->fd, err) :
					  window__open(window, input->path, err);

	if (!failure && !opts->force)
		failure = check_owner(window, err);
	return failure;
}

static int task__load(struct task *task, struct error *err)
{
	const struct load_input *input = task->job.input;
	const struct load_opts *opts = task->job.opts;
	CLEANUP(window__exit) struct window window = { 0 };
	int failure = load_input__open(input, opts, &window, err);

	if (failure)
		return failure;
	if (opts->dump) {
		fputs("# ", opts->dump);
		text__fputs(input->path, opts->dump);
		fputc('\n', opts->dump);
	}
	task->profile = profile__new(input->path);
	return profile__read(task->profile, &window, &task->job, err) ?:
		       profile__keep_event(task->profile, opts, err);
}

static void task__run(size_t index, void *tasks)
{
	struct task *task = (struct task *)tasks + index;

	task->failure = task__load(task, &task->err);
}

static uint64_t total_size(const struct load_input *inputs, size_t nr_inputs)
{
	uint64_t total = 0;

	for (size_t i = 0; i < nr_inputs; i++) {
		uint64_t size = recording_size(inputs[i].path);

		if (!size)
			return 0;
		total += size;
	}
	return total;
}

int profiles__load(struct profiles *profiles, const struct load_input *inputs, size_t nr_inputs,
		   const struct load_opts *opts, struct error *err)
{
	struct progress progress = {
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.total = opts->progress ? total_size(inputs, nr_inputs) : 0,
	};
	AUTO_FREE struct task *tasks = xcalloc(nr_inputs, sizeof(*tasks));
	SCOPED(dsos) dsos = dsos__new();
	int failure = 0;

	for (size_t i = 0; i < nr_inputs; i++) {
		tasks[i].job =
			(struct load_job){ &inputs[i], opts, dsos, i, .report = task__report };
		tasks[i].progress = &progress;
	}
	parallel_for(nr_inputs, opts->dump ? 1 : opts->nr_threads, task__run, tasks);

	for (size_t i = 0; i < nr_inputs; i++) {
		if (tasks[i].job.baseline)
			vector__push(profiles, tasks[i].job.baseline);
		vector__push(profiles, tasks[i].profile);
		if (tasks[i].failure && !failure) {
			failure = tasks[i].failure;
			*err = tasks[i].err;
		}
	}
	return failure;
}

void profiles__exit(struct profiles *profiles)
{
	vector__for_each(profiles, profile)
		profile__delete(*profile);
	vector__exit(profiles);
	*profiles = (struct profiles){ 0 };
}
