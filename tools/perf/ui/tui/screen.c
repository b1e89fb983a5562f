// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/screen.h"

#define HINT_GAP 2
#define TICK_MS 50

static const struct {
	int key;
	const char *name;
} key_names[] = {
	{ KEY_ENTER, "Enter" },	    { KEY_ESCAPE, "Esc" },
	{ KEY_TAB, "Tab" },	    { KEY_BACKTAB, "Shift-Tab" },
	{ KEY_F1, "F1" },	    { KEY_BACKSPACE, "Backspace" },
	{ CONTROL('U'), "Ctrl-U" }, { KEY_INTERRUPT, "Ctrl-C" },
};

char *key__name(int key)
{
	for (size_t i = 0; i < ARRAY_SIZE(key_names); i++) {
		if (key_names[i].key == key)
			return xstrdup(key_names[i].name);
	}
	return xasprintf("%c", key);
}

/* A hint that does not fit is left out whole. */
static void screen__draw_help_line(struct screen *screen, struct pen pen)
{
	pen__pad(&pen, 1);
	if (screen->message) {
		pen__write(&pen, STYLE_YELLOW | STYLE_BOLD, screen->message);
		return;
	}
	screen__for_each_binding(screen, binding) {
		AUTO_FREE char *name = key__name(binding->keys[0]);

		if (!binding->hint || !binding__applies(binding, screen) ||
		    strlen(name) + 1 + strlen(binding->hint) >= pen.room)
			continue;
		pen__write(&pen, STYLE_ACCENT | STYLE_BOLD, name);
		pen__pad(&pen, 1);
		pen__write(&pen, STYLE_PLAIN, binding->hint);
		pen__pad(&pen, HINT_GAP);
	}
}

static void screen__draw(struct screen *screen, struct area area)
{
	if (screen->ops->is_window && screen->below)
		screen__draw(screen->below, area);
	screen->ops->draw(screen, area);
}

void screen__draw_whole(struct screen *screen)
{
	struct area whole = terminal__area(), body = whole;

	body.height = less(whole.height, 1);
	terminal__erase();
	screen__draw_help_line(screen, area__pen(whole, body.height));
	screen__draw(screen, body);
}

void screen__say(struct screen *screen, const char *format, ...)
{
	va_list args;

	free(screen->message);
	va_start(args, format);
	screen->message = xvasprintf(format, args);
	va_end(args);
}

void screen__close_all(struct screen *screen)
{
	for (; screen; screen = screen->below)
		screen->closed = true;
}

void screen__close(struct screen *screen, int unused)
{
	screen->closed = true;
}

const struct binding *screen__binding(const struct screen *screen, int key)
{
	screen__for_each_binding(screen, binding) {
		for (size_t i = 0; i < ARRAY_SIZE(binding->keys); i++) {
			if (binding->keys[i] == key)
				return binding;
		}
	}
	return NULL;
}

static void screen__handle_key(struct screen *screen, int key)
{
	const struct binding *binding = screen__binding(screen, key);

	free(steal(screen->message));
	if (key == KEY_INTERRUPT && !(binding && binding__applies(binding, screen))) {
		screen__close_all(screen);
	} else if (binding) {
		binding->act(screen, binding->argument);
	} else if (screen->ops->other_key) {
		screen->ops->other_key(screen, key);
	} else {
		scroller__handle_key(&screen->scroller, key);
	}
}

/* Returns when there is something new to draw. */
static void screen__wait(struct screen *screen)
{
	bool (*tick)(struct screen * screen) = screen->ops->tick;
	int key;

	do {
		key = terminal__read_key(tick ? screen->ops->tick_ms ?: TICK_MS : -1);
		if (key != KEY_TIMEOUT && key != KEY_NONE)
			screen__handle_key(screen, key);
	} while (!screen->closed && !(tick && tick(screen)) && key == KEY_TIMEOUT);
}

void screen__run(struct screen *screen, struct screen *below)
{
	screen->below = below;
	screen->closed = below && below->closed;
	while (!screen->closed) {
		screen__draw_whole(screen);
		terminal__flush();
		screen__wait(screen);
	}
	free(steal(screen->message));
}
