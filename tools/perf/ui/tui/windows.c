// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/windows.h"

#include "lib/text.h"
#include "lib/vector.h"
#include "ui/tui/wrap.h"

#define FRAME_HEIGHT 2
#define FRAME_WIDTH 4 /* A line and a blank on each side. */
#define BAR_WIDTH 2 /* A scroll bar, and a blank before it. */
#define TEXT_WIDTH 96UL
#define PROMPT_WIDTH 48
#define KEYS_WIDTH 16

struct list_window {
	struct screen screen;
	const char *title;
	const struct strlist *items;
	bool chosen;
};

struct prompt {
	struct screen screen;
	const char *title;
	VECTOR(char) text; /* Without a terminator. */
	bool accepted;
};

static void draw_edge(struct pen pen, const char *left, const char *title, const char *right)
{
	struct pen middle;

	pen__write(&pen, STYLE_ACCENT, left);
	middle = pen__split(&pen, less(pen.room, 1));
	pen__write(&pen, STYLE_ACCENT, right);
	if (!title)
		return;
	if (*title) {
		pen__write(&middle, STYLE_ACCENT, "─ ");
		pen__write(&middle, STYLE_BOLD, title);
		pen__pad(&middle, 1);
	}
	pen__repeat(&middle, STYLE_ACCENT, "─", middle.room);
}

struct area window__frame(struct area area, const char *title, size_t height, size_t width)
{
	struct area frame = {
		.height = min(height + FRAME_HEIGHT, area.height),
		.width = min(max(width, text__width(title) + 2) + FRAME_WIDTH, area.width),
	};

	frame.row = area.row + (area.height - frame.height) / 2;
	frame.column = area.column + (area.width - frame.width) / 2;
	area__erase(frame);
	draw_edge(area__pen(frame, 0), "┌", title, "┐");
	for (size_t line = 1; line + 1 < frame.height; line++)
		draw_edge(area__pen(frame, line), "│", NULL, "│");
	draw_edge(area__pen(frame, frame.height - 1), "└", "", "┘");
	return (struct area){ frame.row + FRAME_HEIGHT / 2, frame.column + FRAME_WIDTH / 2,
			      less(frame.height, FRAME_HEIGHT), less(frame.width, FRAME_WIDTH) };
}

static void draw_item(void *items, size_t index, struct pen *pen)
{
	pen__write(pen, STYLE_PLAIN, ((const struct strlist *)items)->items[index]);
}

static void list_window__draw_lines(struct list_window *window, struct area area,
				    const struct strlist *lines)
{
	size_t width = 0;

	vector__for_each(lines, line)
		width = max(width, text__width(*line));
	if (lines->len + FRAME_HEIGHT > area.height)
		width += BAR_WIDTH;
	window->screen.scroller.len = lines->len;
	scroller__draw(&window->screen.scroller,
		       window__frame(area, window->title, lines->len, width), draw_item,
		       (void *)lines);
}

static void text_window__draw(struct screen *screen, struct area area)
{
	struct list_window *window = screen__owner(screen, list_window);
	size_t width = min(less(area.width, FRAME_WIDTH + BAR_WIDTH), TEXT_WIDTH);
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	vector__for_each(window->items, paragraph)
		text__wrap(*paragraph, width, SIZE_MAX, &lines);
	list_window__draw_lines(window, area, &lines);
}

void window__text(struct screen *below, const char *title, const struct strlist *paragraphs)
{
	static const struct binding bindings[] = {
		{ { KEY_ESCAPE, 'q', KEY_ENTER }, "close", "Close", .act = screen__close },
		{},
	};
	static const struct screen_ops ops = { text_window__draw, bindings, .is_window = true };
	struct list_window window = { .screen = { &ops, .scroller.no_cursor = true },
				      .title = title,
				      .items = paragraphs };

	screen__run(&window.screen, below);
}

static void menu__draw(struct screen *screen, struct area area)
{
	struct list_window *menu = screen__owner(screen, list_window);

	list_window__draw_lines(menu, area, menu->items);
}

static void menu__choose(struct screen *screen, int unused)
{
	screen__owner(screen, list_window)->chosen = screen->scroller.len;
	screen->closed = true;
}

int window__menu(struct screen *below, const char *title, const struct strlist *items, size_t first)
{
	static const struct binding bindings[] = {
		{ { KEY_ENTER, KEY_RIGHT }, "choose", "Choose", .act = menu__choose },
		{ { KEY_ESCAPE, 'q', KEY_LEFT }, "cancel", "Cancel", .act = screen__close },
		{},
	};
	static const struct screen_ops ops = { menu__draw, bindings, .is_window = true };
	struct list_window menu = { .screen = { &ops, .scroller.cursor = first },
				    .title = title,
				    .items = items };

	screen__run(&menu.screen, below);
	return menu.chosen ? (int)menu.screen.scroller.cursor : -1;
}

static char *prompt__text(const struct prompt *prompt)
{
	return xstrndup(prompt->text.items, prompt->text.len);
}

static void prompt__draw(struct screen *screen, struct area area)
{
	struct prompt *prompt = screen__owner(screen, prompt);
	struct pen pen = area__pen(window__frame(area, prompt->title, 1, PROMPT_WIDTH), 0);
	AUTO_FREE char *text = prompt__text(prompt);

	pen.skip = less(text__width(text) + 1, pen.room);
	pen__write(&pen, STYLE_PLAIN, text);
	terminal__show_cursor();
}

static void prompt__type(struct screen *screen, int key)
{
	if (key >= ' ' && key <= UINT8_MAX)
		vector__push(&screen__owner(screen, prompt)->text, key);
}

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

static void prompt__rub_out(struct screen *screen, int unused)
{
	struct prompt *prompt = screen__owner(screen, prompt);

	while (prompt->text.len && continues_character(prompt->text.items[--prompt->text.len]))
		;
}

static void prompt__clear(struct screen *screen, int unused)
{
	screen__owner(screen, prompt)->text.len = 0;
}

static void prompt__accept(struct screen *screen, int unused)
{
	screen__owner(screen, prompt)->accepted = true;
	screen->closed = true;
}

char *window__prompt(struct screen *below, const char *title)
{
	static const struct binding bindings[] = {
		{ { KEY_ENTER }, "accept", "Accept", .act = prompt__accept },
		{ { KEY_ESCAPE }, "cancel", "Cancel", .act = screen__close },
		{ { CONTROL('U') }, "clear", "Clear", .act = prompt__clear },
		{ { KEY_BACKSPACE }, NULL, "Delete the last character", .act = prompt__rub_out },
		{},
	};
	static const struct screen_ops ops = { prompt__draw, bindings, prompt__type,
					       .is_window = true };
	struct prompt prompt = { .screen.ops = &ops, .title = title };
	char *text;

	vector__reserve(&prompt.text, PROMPT_WIDTH);
	screen__run(&prompt.screen, below);
	text = prompt.accepted ? prompt__text(&prompt) : NULL;
	vector__exit(&prompt.text);
	return text;
}

static char *binding__key_names(const struct binding *binding)
{
	CLEANUP(strlist__exit) struct strlist names = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(binding->keys) && binding->keys[i]; i++)
		vector__push(&names, key__name(binding->keys[i]));
	return strlist__join(&names, " ");
}

static const char *binding__help(const struct binding *binding, const struct screen *screen)
{
	return binding->help ?: screen->ops->describe(binding->argument);
}

void window__keys_of(struct screen *below, const struct screen *screen)
{
	CLEANUP(strlist__exit) struct strlist lines = { 0 };

	strlist__printf(&lines, "%-*s%s", KEYS_WIDTH, "Arrows",
			"Move (also PgUp, PgDn, Space, Home and End)");
	screen__for_each_binding(screen, binding) {
		AUTO_FREE char *names = binding__key_names(binding);

		strlist__printf(&lines, "%-*s%s", KEYS_WIDTH, names,
				binding__help(binding, screen));
	}
	window__text(below, "Keys", &lines);
}

void window__keys(struct screen *screen, int unused)
{
	window__keys_of(screen, screen);
}

void window__actions(struct screen *screen, int unused)
{
	CLEANUP(strlist__exit) struct strlist items = { 0 };
	VECTOR(const struct binding *) offered = { 0 };
	int choice;

	screen__for_each_binding(screen, binding) {
		AUTO_FREE char *name = key__name(binding->keys[0]);

		if (!binding->in_menu || !binding__applies(binding, screen))
			continue;
		vector__push(&offered, binding);
		strlist__printf(&items, "%-4s %s", name, binding__help(binding, screen));
	}
	choice = window__menu(screen, "Actions", &items, 0);
	if (choice >= 0 && (size_t)choice < offered.len)
		offered.items[choice]->act(screen, offered.items[choice]->argument);
	vector__exit(&offered);
}
