// SPDX-License-Identifier: GPL-2.0
#include "samples/timeline.h"

#include "lib/hashmap.h"
#include "samples/stopwatch.h"

/* No clock gets this far. The limit keeps sums of times from wrapping round. */
#define MAX_TIME (1ULL << 62)

/*
 * A switch takes less than this many nanoseconds. Meanwhile a thread that has left may still be
 * sampled, and a second event may report the same switch. Any later, a record must have been lost.
 */
enum { MAX_SWITCH_TIME = 1000000 };

enum task_state { TASK_UNSEEN, TASK_RUNNING, TASK_READY, TASK_BLOCKED, TASK_EXITED };

/* A thread, as far as the sweep has come. */
struct sched_task {
	int32_t key; /* Its tid. */
	enum task_state state;
	const struct mark *final; /* The last that has its tid. */
	const struct mark *entry; /* The one that put it in its state. */
	const struct mark *cpu_sample; /* The latest. */
	const struct mark *switch_sample; /* Of the wait that it is in, or is about to begin. */
	/* The sweep's `watch.elapsed` and `share` when its time was last brought up to date. */
	uint64_t elapsed_then;
	double share_then;
	/* Since its latest CPU sample: how long it ran, and its share of the wall-clock time. */
	uint64_t run_time;
	double share;
};

struct sweep {
	const struct sweep_opts *opts;
	struct stopwatch watch;
	HASHMAP(struct sched_task) tasks;
	size_t nr_in_state[TASK_EXITED + 1];
	bool skips_switches; /* Only some have a sample, so chance decides which waits are named. */
	double share; /* The wall-clock time of a thread that would have run all along. */
	double fraction; /* Of a nanosecond, left over from rounding shares. */
	/* Time in which no thread ran and that is not charged yet: with one ready, and with none.
	 */
	uint64_t preempted, idle;
};

void timeline__add(struct timeline *timeline, struct mark mark)
{
	/* The idle task has tid 0, and one that has all but ended has -1. */
	if (mark.tid <= 0 || !mark.time || mark.time >= MAX_TIME)
		return;
	vector__push(&timeline->marks, mark);
}

void timeline__exit(struct timeline *timeline)
{
	vector__exit(&timeline->marks);
}

static int mark__cmp(const void *left, const void *right, void *unused)
{
	const struct mark *a = left, *b = right;

	if (likely(a->time != b->time))
		return compare(a->time, b->time);
	return compare(a->kind, b->kind) ?: compare(a->tid, b->tid);
}

/* A fork or an exec is noted without its processor. */
static bool sweep__admits(const struct sweep *sweep, const struct mark *mark)
{
	return mark->cpu < 0 || ranges__admit(sweep->opts->cpus, mark->cpu);
}

static void sweep__charge(const struct sweep *sweep, struct charge charge)
{
	if ((charge.wall_clock || charge.off_cpu) && sweep__admits(sweep, charge.mark))
		sweep->opts->charge(sweep->opts->context, &charge);
}

static void sweep__advance(struct sweep *sweep, uint64_t time)
{
	uint64_t passed = stopwatch__advance(&sweep->watch, time);

	if (sweep->nr_in_state[TASK_RUNNING])
		sweep->share += (double)passed / (double)sweep->nr_in_state[TASK_RUNNING];
	else if (sweep->nr_in_state[TASK_READY])
		sweep->preempted += passed;
	else
		sweep->idle += passed;
}

static void sweep__update_run_time(const struct sweep *sweep, struct sched_task *task)
{
	if (task->state == TASK_RUNNING && sweep__admits(sweep, task->entry)) {
		task->run_time += sweep->watch.elapsed - task->elapsed_then;
		task->share += sweep->share - task->share_then;
	}
	task->elapsed_then = sweep->watch.elapsed;
	task->share_then = sweep->share;
}

static void sweep__charge_share(struct sweep *sweep, const struct mark *mark, double share)
{
	uint64_t whole = (uint64_t)(share + sweep->fraction + 0.5);

	sweep->fraction += share - (double)whole;
	sweep__charge(sweep, (struct charge){ ACTIVITY_RUNNING, mark, whole, .is_sampled = true });
}

/*
 * Gives @sample the time that @task has run since the sample before. What a sample cannot stand for
 * goes to no stack: the kernel's work, say, where only user code is sampled.
 */
static void sweep__charge_run_time(struct sweep *sweep, struct sched_task *task,
				   const struct mark *sample)
{
	double sampled = sample ? task->share : 0;

	if (sample && sample->period && task->run_time > sample->period * 3ULL / 2)
		sampled *= sample->period / (double)task->run_time;
	if (sample)
		sweep__charge_share(sweep, sample, sampled);
	if (sampled < task->share) {
		struct mark stackless = sample ? *sample : *task->entry;

		stackless.stack = 0;
		sweep__charge_share(sweep, &stackless, task->share - sampled);
	}
	task->run_time = 0;
	task->share = 0;
}

/* @wall_clock is the part of the wait that held up the whole program. */
static void sweep__charge_wait(const struct sweep *sweep, const struct sched_task *task,
			       uint64_t wall_clock)
{
	const struct mark *sample = task->switch_sample;
	struct charge charge = {
		.activity = ACTIVITY_BLOCKED,
		.mark = sample ?: task->entry,
		.wall_clock = wall_clock,
		.off_cpu = sweep->watch.elapsed - task->elapsed_then,
		.is_sampled = sample ? sample->period > 1 : sweep->skips_switches,
	};

	sweep__charge(sweep, charge);
}

static uint64_t take(uint64_t *time)
{
	uint64_t taken = *time;

	*time = 0;
	return taken;
}

/* Charges the state that @task leaves. Whichever thread ends an idle stretch is charged for it. */
static void sweep__set_state(struct sweep *sweep, struct sched_task *task, enum task_state state,
			     const struct mark *mark)
{
	struct mark stackless = *mark;

	stackless.stack = 0;
	if (task->state == TASK_BLOCKED)
		sweep__charge_wait(sweep, task, take(&sweep->idle));
	else if (task->state == TASK_READY)
		sweep__charge(sweep, (struct charge){ ACTIVITY_PREEMPTED, &stackless,
						      .wall_clock = take(&sweep->preempted) });
	if (sweep->idle)
		sweep__charge(sweep, (struct charge){ ACTIVITY_BLOCKED, &stackless,
						      .wall_clock = take(&sweep->idle) });
	sweep__update_run_time(sweep, task);
	if (task->state != TASK_RUNNING || state != TASK_BLOCKED)
		task->switch_sample = NULL;
	sweep->nr_in_state[task->state]--;
	sweep->nr_in_state[state]++;
	task->state = state;
	task->entry = mark;
}

static void sweep__end_task(struct sweep *sweep, struct sched_task *task, const struct mark *mark)
{
	sweep__set_state(sweep, task, TASK_EXITED, mark);
	sweep__charge_run_time(sweep, task, task->cpu_sample);
	task->cpu_sample = NULL;
}

/* Whether @mark may belong to the switch that put @task in its state. */
static bool sched_task__is_switching(const struct sched_task *task, const struct mark *mark)
{
	return task->entry && task->entry->kind != MARK_FORK &&
	       mark->time - task->entry->time < MAX_SWITCH_TIME;
}

/* @mark shows that @task runs. False if it is only a late trace of a thread that has just left. */
static bool sweep__see_running(struct sweep *sweep, struct sched_task *task,
			       const struct mark *mark)
{
	if (task->state == TASK_RUNNING)
		return true;
	if (sched_task__is_switching(task, mark))
		return false;
	/* If it was blocked, the record of its waking is lost. Its wait may have been far shorter.
	 */
	task->switch_sample = NULL;
	sweep__set_state(sweep, task, TASK_RUNNING, mark);
	return true;
}

static void sweep__switch_in(struct sweep *sweep, struct sched_task *task, const struct mark *mark)
{
	bool left_unseen = task->state == TASK_RUNNING && !sched_task__is_switching(task, mark);

	sweep__set_state(sweep, task, TASK_RUNNING, mark);
	if (left_unseen)
		sweep__charge_run_time(sweep, task, NULL);
}

static bool sweep__is_stopped(const struct sweep *sweep, uint64_t time)
{
	const struct ranges *stops = sweep->opts->stops;
	size_t nr_begun = vector__count_up_to(stops, first, time);

	return nr_begun && time < stops->items[nr_begun - 1].last;
}

/* A thread that was stopped waits for nothing of its own. It is ready once the stop is over. */
static void sweep__switch_out(struct sweep *sweep, struct sched_task *task, const struct mark *mark)
{
	bool is_ready = mark->kind == MARK_PREEMPT || sweep__is_stopped(sweep, mark->time);

	if (sweep__see_running(sweep, task, mark))
		sweep__set_state(sweep, task, is_ready ? TASK_READY : TASK_BLOCKED, mark);
}

static void sweep__apply(struct sweep *sweep, struct sched_task *task, const struct mark *mark)
{
	switch (mark->kind) {
	case MARK_FORK:
		sweep__end_task(sweep, task, task->entry ?: mark);
		sweep__set_state(sweep, task, TASK_READY, mark);
		break;
	case MARK_EXEC:
		if (task->state != TASK_RUNNING)
			sweep__set_state(sweep, task, TASK_RUNNING, mark);
		break;
	case MARK_CPU_SAMPLE:
		sweep__see_running(sweep, task, mark);
		if (task->state == TASK_RUNNING)
			sweep__update_run_time(sweep, task);
		sweep__charge_run_time(sweep, task, mark);
		task->cpu_sample = mark;
		break;
	case MARK_SWITCH_SAMPLE:
		if (sweep__see_running(sweep, task, mark))
			task->switch_sample = mark;
		break;
	case MARK_SWITCH_IN:
		sweep__switch_in(sweep, task, mark);
		break;
	case MARK_BLOCK:
	case MARK_PREEMPT:
		sweep__switch_out(sweep, task, mark);
		break;
	case MARK_EXIT:
		sweep__end_task(sweep, task, mark);
		break;
	}
}

static void sweep__step(struct sweep *sweep, const struct mark *mark)
{
	struct sched_task *task = hashmap__find(&sweep->tasks, &mark->tid);

	/* A thread's last switch comes after its exit. A thread that execs takes its leader's tid.
	 */
	if (task->state == TASK_EXITED && mark->kind != MARK_FORK && mark->kind != MARK_EXEC)
		return;
	sweep__advance(sweep, mark->time);
	sweep__apply(sweep, task, mark);
	/* One that is never heard of again has left the recording, unless it was seen to wait. */
	if (mark == task->final && (task->state == TASK_RUNNING || mark->kind == MARK_FORK))
		sweep__end_task(sweep, task, mark);
}

void timeline__sweep(struct timeline *timeline, const struct sweep_opts *opts)
{
	if (!timeline->marks.len)
		return;
	vector__sort(&timeline->marks, mark__cmp, NULL);

	struct sweep sweep = {
		.opts = opts,
		.watch = stopwatch__init(timeline->marks.items[0].time, opts->times, opts->stops),
	};

	vector__for_each(&timeline->marks, mark) {
		hashmap__findnew(&sweep.tasks, &mark->tid)->final = mark;
		sweep.skips_switches |= mark->kind == MARK_SWITCH_SAMPLE && mark->period > 1;
	}
	sweep.nr_in_state[TASK_UNSEEN] = sweep.tasks.len;
	vector__for_each(&timeline->marks, mark)
		sweep__step(&sweep, mark);
	vector__for_each(&sweep.tasks, task)
		sweep__end_task(&sweep, task, task->final);
	hashmap__exit(&sweep.tasks);
	stopwatch__exit(&sweep.watch);
}
