// SPDX-License-Identifier: GPL-2.0
#include "formats/load.h"

#include <pthread.h>

#include "formats/format.h"
#include "lib/parallel.h"
#include "session/directory.h"

/* Progress is passed on in steps of this many bytes, so that the threads seldom meet. */
enum { PROGRESS_STEP = 1 << 20 };

struct progress {
	pthread_mutex_t lock;
	uint64_t done, total;
};

struct task {
	struct load_job job; /* First, so that a pointer to it is one to the task. */
	struct progress *progress;
	uint64_t reported;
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

static void task__run(size_t index, void *tasks)
{
	struct task *task = (struct task *)tasks + index;

	task->failure = load_job__open(&task->job, &task->err);
	task->failure = task->failure ?: load_job__read(&task->job, &task->err);
	window__exit(&task->job.window);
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
		tasks[i].job.nr_threads = parallel__share(opts->nr_threads, nr_inputs);
		tasks[i].progress = &progress;
	}
	parallel_for(nr_inputs, opts->dump ? 1 : opts->nr_threads, task__run, tasks);

	for (size_t i = 0; i < nr_inputs; i++) {
		vector__append(profiles, tasks[i].job.profiles.items, tasks[i].job.profiles.len);
		vector__exit(&tasks[i].job.profiles);
		if (tasks[i].failure && !failure) {
			failure = tasks[i].failure;
			*err = tasks[i].err;
		}
	}
	return failure;
}
