// SPDX-License-Identifier: GPL-2.0
#include "ui/gtk/backlog.h"

#include "lib/alloc.h"

#define POLL_MS 10

static void backlog__announce(const struct backlog *backlog)
{
	size_t count = backlog->inputs.len;
	const char *doing = backlog->worker.task.doing;
	AUTO_FREE char *text = count ? xasprintf("%s…  %zu more step%s will follow.", doing, count,
						 count > 1 ? "s" : "") :
				       xasprintf("%s…", doing);

	backlog->announce(backlog->context, text);
}

void backlog__submit(struct backlog *backlog, struct user_input input)
{
	if (!backlog__is_busy(backlog)) {
		input.handle(input.context, input.value);
		return;
	}
	vector__push(&backlog->inputs, input);
	backlog__announce(backlog);
}

static gboolean backlog__poll(void *context)
{
	struct backlog *backlog = context;

	if (!worker__wait(&backlog->worker, 0))
		return G_SOURCE_CONTINUE;
	backlog->announce(backlog->context, NULL);
	backlog->done(backlog->task_owner);
	while (backlog->inputs.len && !backlog__is_busy(backlog)) {
		struct user_input *inputs = backlog->inputs.items, first = inputs[0];

		memmove(inputs, inputs + 1, --backlog->inputs.len * sizeof(*inputs));
		first.handle(first.context, first.value);
	}
	return G_SOURCE_REMOVE;
}

void backlog__start(struct backlog *backlog, struct ui_task task, void (*done)(void *owner),
		    void *owner)
{
	if (worker__start(&backlog->worker, task)) {
		done(owner);
		return;
	}
	backlog->done = done;
	backlog->task_owner = owner;
	backlog__announce(backlog);
	g_timeout_add(POLL_MS, backlog__poll, backlog);
}

void backlog__exit(struct backlog *backlog)
{
	vector__exit(&backlog->inputs);
}
