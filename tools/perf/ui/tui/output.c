// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/output.h"

#include <sys/wait.h>

#include "lib/text.h"
#include "ui/tui/heading.h"
#include "ui/tui/windows.h"

struct output_screen {
	struct screen screen;
	const char *title;
	struct job *job;
};

static struct job *job_of(struct screen *screen)
{
	return screen__owner(screen, output_screen)->job;
}

/* "" if all went well. */
static char *job__describe(const struct job *job)
{
	size_t nr_messages = job->messages.lines.len;

	if (job->state == JOB_RUNNING)
		return xstrdup("running…");
	if (job->state == JOB_STOPPED)
		return xstrdup("stopped");
	if (job->state == JOB_OVERFLOWED)
		return xstrdup("cut short: for all, use 'perfdelta script'");
	if (WIFSIGNALED(job->status))
		return xasprintf("killed by signal %d", WTERMSIG(job->status));
	if (WEXITSTATUS(job->status))
		return xasprintf("failed with status %d", WEXITSTATUS(job->status));
	if (nr_messages)
		return xasprintf("ends with %zu message%s", nr_messages,
				 nr_messages > 1 ? "s" : "");
	return xstrdup(job->output.lines.len ? "" : "no output");
}

static void draw_line(void *context, size_t index, struct pen *pen)
{
	struct screen *screen = context;
	struct scroller *scroller = &screen->scroller;
	const struct job *job = job_of(screen);
	size_t nr_output = job->output.lines.len;
	const char *text = index < nr_output ? job->output.lines.items[index] :
					       job->messages.lines.items[index - nr_output];

	scroller->max_left = max(scroller->max_left, less(text__width(text), pen->room));
	pen->skip = scroller->left;
	pen__write(pen, index < nr_output ? STYLE_PLAIN : STYLE_YELLOW, text);
}

static void output_screen__draw(struct screen *screen, struct area area)
{
	struct scroller *scroller = &screen->scroller;
	const struct job *job = job_of(screen);
	AUTO_FREE char *state = job__describe(job);

	scroller->len = job->output.lines.len + job->messages.lines.len;
	scroller__draw(scroller, area__below(area, 1), draw_line, screen);
	title__draw(area__pen(area, 0), screen__owner(screen, output_screen)->title, state,
		    scroller->top + scroller->height, scroller->len);
}

static bool output_screen__tick(struct screen *screen)
{
	return job__poll(job_of(screen), 0);
}

static bool is_running(struct screen *screen, int unused)
{
	return job_of(screen)->state == JOB_RUNNING;
}

static void stop(struct screen *screen, int unused)
{
	job__stop(job_of(screen));
}

void output_screen__run(struct screen *below, const char *title, struct job *job)
{
	static const struct binding bindings[] = {
		{ { '?', 'h', KEY_F1 }, "help", "Show these keys", .act = window__keys },
		{ { 'q', KEY_ESCAPE }, "back", "Go back to the table", .act = screen__close },
		{ { KEY_INTERRUPT },
		  "stop",
		  "Stop the script; quit if it has ended",
		  stop,
		  .applies = is_running },
		{},
	};
	static const struct screen_ops ops = { output_screen__draw, bindings,
					       .tick = output_screen__tick };
	struct output_screen output = { { &ops, .scroller.no_cursor = true }, title, job };

	screen__run(&output.screen, below);
}
