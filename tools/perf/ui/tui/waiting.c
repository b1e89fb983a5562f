// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/waiting.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/clock.h"
#include "lib/vector.h"
#include "ui/tui/still.h"
#include "ui/tui/windows.h"

#define WAITING_TICK_MS 10

struct waiting {
	struct screen screen;
	struct worker worker;
	struct still *still; /* The screen below may not be drawn, since the task has its data. */
	uint64_t start_ms;
	VECTOR(int) keys; /* For the screen below, once the task has ended. */
	bool keeps_all_keys; /* After a / has come, for example, a q is a letter to search for. */
};

static void waiting__draw(struct screen *screen, struct area area)
{
	still__draw(screen__owner(screen, waiting)->still, area);
}

static void waiting__say(struct waiting *waiting)
{
	uint64_t seconds = (clock__milliseconds() - waiting->start_ms) / 1000;
	size_t nr_keys = waiting->keys.len;
	char time[32] = "", keys[48] = "";

	if (seconds)
		snprintf(time, sizeof(time), " %" PRIu64 " s", seconds);
	if (nr_keys)
		snprintf(keys, sizeof(keys), "  %zu key%s will follow.", nr_keys,
			 nr_keys > 1 ? "s" : "");
	screen__say(&waiting->screen, "%s…%s%s  %s quits.", waiting->worker.task.doing, time, keys,
		    waiting->keeps_all_keys ? "Ctrl-C" : "q");
}

static bool waiting__tick(struct screen *screen)
{
	struct waiting *waiting = screen__owner(screen, waiting);
	AUTO_FREE char *said = steal(screen->message);

	screen->closed |= worker__wait(&waiting->worker, 0);
	waiting__say(waiting);
	return screen->closed || !said || strcmp(said, screen->message) != 0;
}

static void waiting__take_key(struct screen *screen, int key)
{
	struct waiting *waiting = screen__owner(screen, waiting);
	const struct binding *binding = screen__binding(screen->below, key);

	if (!waiting->keeps_all_keys && key == 'q') {
		screen__close_all(screen);
	} else if (!waiting->keeps_all_keys && binding && binding->act == window__keys) {
		window__keys_of(screen, screen->below);
	} else {
		vector__push(&waiting->keys, key);
		waiting->keeps_all_keys |= binding && !binding->only_changes_view;
	}
}

/* The task uses what returning would free, so the program ends here. */
static _Noreturn void waiting__abandon(struct waiting *waiting)
{
	terminal__close();
	worker__abandon(&waiting->worker);
	for (struct screen *screen = &waiting->screen; screen; screen = screen->below)
		if (screen->ops->abandon)
			screen->ops->abandon(screen);
	_exit(EXIT_SUCCESS);
}

void screen__await(struct screen *screen, struct ui_task task)
{
	static const struct binding no_bindings[] = { {} };
	static const struct screen_ops ops = { waiting__draw, no_bindings, waiting__take_key,
					       waiting__tick, .tick_ms = WAITING_TICK_MS };
	struct waiting waiting = { .screen.ops = &ops, .start_ms = clock__milliseconds() };

	screen__draw_whole(screen);
	if (worker__start(&waiting.worker, task))
		return;
	waiting.still = still__new();
	waiting__say(&waiting);
	screen__run(&waiting.screen, screen);
	if (waiting.worker.is_busy)
		waiting__abandon(&waiting);
	while (waiting.keys.len)
		terminal__unread_key(waiting.keys.items[--waiting.keys.len]);
	vector__exit(&waiting.keys);
	free(waiting.still);
}
