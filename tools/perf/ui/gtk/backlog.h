/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keeps the window alive while a task has the view. No widget may read the view then, so input
 * that needs it waits here, and is handled afterwards in the order in which it came.
 */
#pragma once

#include "lib/vector.h"
#include "ui/gtk/toolkit.h"
#include "ui/view/worker.h"

struct user_input {
	void (*handle)(void *context, int value);
	void *context;
	int value;
};

struct backlog {
	/* Shows what the window waits for, or that it waits no more if @text is NULL. */
	void (*announce)(void *context, const char *text);
	void *context;

	struct worker worker;
	void (*done)(void *task_owner);
	void *task_owner;
	VECTOR(struct user_input) inputs;
};

static inline bool backlog__is_busy(const struct backlog *backlog)
{
	return backlog->worker.is_busy;
}

/* Handles @input now, or when the view is free again. */
void backlog__submit(struct backlog *backlog, struct user_input input);
/* Starts @task, and calls @done with @owner once it has ended. It must not be busy. */
void backlog__start(struct backlog *backlog, struct ui_task task, void (*done)(void *owner),
		    void *owner);
/* It must not be busy. */
void backlog__exit(struct backlog *backlog);
