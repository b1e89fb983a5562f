/* SPDX-License-Identifier: GPL-2.0 */
/* A change of the view that may take long, in a form that can be handed to a worker. */
#pragma once

#include "ui/view/view.h"
#include "ui/view/worker.h"

struct view_request {
	enum { REQUEST_ACTION, REQUEST_EVENT, REQUEST_SORT, REQUEST_SEARCH } kind;
	enum view_action action;
	size_t event;
	size_t column;
	bool reversed;
	const char *text; /* To search for. */

	struct view *view; /* Set by view_request__task(). */
	const char *message; /* Set by the task: see view__act(). */
};

/* The task that carries out @request on @view. It borrows both. */
struct ui_task view_request__task(struct view_request *request, struct view *view);
