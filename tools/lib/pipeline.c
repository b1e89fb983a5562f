// SPDX-License-Identifier: GPL-2.0
#include "lib/pipeline.h"

#include "lib/parallel.h"
#include "lib/vector.h"

struct pipeline_lane {
	struct pipeline *pipeline;
	pthread_t thread;
};

struct pipeline {
	struct pipeline_stages stages;
	struct turns turns;
	struct pipeline_lane *workers; /* By lane. The first stands for the producer. */
	unsigned int nr_lanes, nr_started;

	pthread_mutex_t lock; /* For all below. */
	pthread_cond_t has_work;
	VECTOR(void *) items; /* Since it was last drained. */
	size_t nr_taken;
	size_t first_turn; /* That of items[0]. */
	bool is_ending;
};

/* Takes the next item through both stages. The lock is held before and after, but not meanwhile. */
static void pipeline__take_item(struct pipeline *pipeline, unsigned int lane)
{
	const struct pipeline_stages *stages = &pipeline->stages;
	size_t turn = pipeline->first_turn + pipeline->nr_taken;
	void *item = pipeline->items.items[pipeline->nr_taken++];

	pthread_mutex_unlock(&pipeline->lock);
	stages->side_by_side(stages->context, lane, item);
	turns__wait(&pipeline->turns, turn);
	stages->in_order(stages->context, lane, item);
	turns__pass(&pipeline->turns);
	pthread_mutex_lock(&pipeline->lock);
}

static void *pipeline_lane__run(void *argument)
{
	struct pipeline_lane *worker = argument;
	struct pipeline *pipeline = worker->pipeline;

	pthread_mutex_lock(&pipeline->lock);
	while (!pipeline->is_ending) {
		if (pipeline->nr_taken < pipeline->items.len)
			pipeline__take_item(pipeline, worker - pipeline->workers);
		else
			pthread_cond_wait(&pipeline->has_work, &pipeline->lock);
	}
	pthread_mutex_unlock(&pipeline->lock);
	return NULL;
}

struct pipeline *pipeline__new(const struct pipeline_stages *stages, unsigned int nr_lanes)
{
	struct pipeline *pipeline = xmalloc(sizeof(*pipeline));

	*pipeline = (struct pipeline){
		.stages = *stages,
		.turns = TURNS_INIT,
		.workers = xcalloc(nr_lanes, sizeof(*pipeline->workers)),
		.nr_lanes = nr_lanes,
		.nr_started = 1,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.has_work = PTHREAD_COND_INITIALIZER,
	};
	return pipeline;
}

void pipeline__delete(struct pipeline *pipeline)
{
	if (!pipeline)
		return;
	pipeline__drain(pipeline);
	pthread_mutex_lock(&pipeline->lock);
	pipeline->is_ending = true;
	pthread_cond_broadcast(&pipeline->has_work);
	pthread_mutex_unlock(&pipeline->lock);
	for (unsigned int lane = 1; lane < pipeline->nr_started; lane++)
		pthread_join(pipeline->workers[lane].thread, NULL);
	vector__exit(&pipeline->items);
	free(pipeline->workers);
	free(pipeline);
}

/* If the system refuses, the work is left to the threads that there are. */
static void pipeline__start_worker(struct pipeline *pipeline)
{
	struct pipeline_lane *worker = &pipeline->workers[pipeline->nr_started];

	worker->pipeline = pipeline;
	if (!parallel__start(&worker->thread, pipeline_lane__run, worker))
		pipeline->nr_lanes = pipeline->nr_started;
	else
		pipeline->nr_started++;
}

void pipeline__push(struct pipeline *pipeline, void *item)
{
	pthread_mutex_lock(&pipeline->lock);
	vector__push(&pipeline->items, item);

	size_t nr_waiting = pipeline->items.len - pipeline->nr_taken;

	pthread_mutex_unlock(&pipeline->lock);
	pthread_cond_signal(&pipeline->has_work);
	if (nr_waiting > pipeline->nr_started && pipeline->nr_started < pipeline->nr_lanes)
		pipeline__start_worker(pipeline);
}

void pipeline__drain(struct pipeline *pipeline)
{
	/* Only the producer changes the list, so it may look without the lock. */
	size_t end = pipeline->first_turn + pipeline->items.len;

	if (!pipeline->items.len)
		return;
	pthread_mutex_lock(&pipeline->lock);
	while (pipeline->nr_taken < pipeline->items.len)
		pipeline__take_item(pipeline, 0);
	pipeline->first_turn = end;
	pipeline->items.len = pipeline->nr_taken = 0;
	pthread_mutex_unlock(&pipeline->lock);
	turns__wait(&pipeline->turns, end);
}
