/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Passes items through two stages while their producer goes on. The first stage takes many items at
 * once. The second takes one at a time, in the order in which they were pushed, so what it builds
 * does not depend on the number of threads.
 */
#pragma once

/* An item goes through both stages on one thread. That has a @lane, and the producer's is 0. */
struct pipeline_stages {
	void (*side_by_side)(void *context, unsigned int lane, void *item);
	void (*in_order)(void *context, unsigned int lane, void *item);
	void *context;
};

struct pipeline;

/* @nr_lanes counts the producer. The other threads start when there is work for them. */
struct pipeline *pipeline__new(const struct pipeline_stages *stages, unsigned int nr_lanes);
/* Drains it first. Accepts NULL. */
void pipeline__delete(struct pipeline *pipeline);

/* @item must last until the pipeline is next drained. */
void pipeline__push(struct pipeline *pipeline, void *item);
/* Joins in the work, and returns when all items are through. */
void pipeline__drain(struct pipeline *pipeline);
