// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/scroller.h"

void scroller__place(struct scroller *scroller, size_t height)
{
	size_t last_top = less(scroller->len, height);

	scroller->height = height;
	scroller->left = min(scroller->left, scroller->max_left);
	scroller->cursor =
		min(scroller->cursor, scroller->no_cursor ? last_top : less(scroller->len, 1));
	if (scroller->no_cursor || scroller->cursor < scroller->top)
		scroller->top = scroller->cursor;
	scroller->top = max(scroller->top, less(scroller->cursor + 1, height));
	scroller->top = min(scroller->top, last_top);
}

static void scroller__draw_bar(const struct scroller *scroller, struct area bar)
{
	size_t size = max(bar.height * bar.height / scroller->len, 1UL);
	size_t start = scroller->top * less(bar.height, size) / (scroller->len - bar.height);

	for (size_t line = start; line < start + size; line++) {
		struct pen pen = area__pen(bar, line);

		pen__write(&pen, STYLE_ACCENT, "▐");
	}
}

void scroller__draw(struct scroller *scroller, struct area area, draw_line_fn draw, void *context)
{
	scroller__place(scroller, area.height);
	if (scroller->len > area.height && area.width) {
		area.width--;
		scroller__draw_bar(scroller, (struct area){ area.row, area.column + area.width,
							    area.height, 1 });
	}
	for (size_t line = 0; line < area.height && scroller->top + line < scroller->len; line++) {
		struct pen pen = area__pen(area, line);

		if (!scroller->no_cursor && scroller->top + line == scroller->cursor)
			pen.style = STYLE_REVERSE;
		draw(context, scroller->top + line, &pen);
		pen__fill(&pen);
	}
}

bool scroller__handle_key(struct scroller *scroller, int key)
{
	switch (key) {
	case KEY_UP:
		scroller->cursor = less(scroller->cursor, 1);
		break;
	case KEY_DOWN:
		scroller->cursor++;
		break;
	case KEY_PAGE_UP:
		scroller->cursor = less(scroller->cursor, scroller->height);
		scroller->top = less(scroller->top, scroller->height);
		break;
	case KEY_PAGE_DOWN:
	case ' ':
		scroller->cursor += scroller->height;
		scroller->top += scroller->height;
		break;
	case KEY_HOME:
		scroller->cursor = 0;
		break;
	case KEY_END:
		scroller->cursor = scroller->len;
		break;
	case KEY_LEFT:
		scroller->left = less(scroller->left, SIDE_STEP);
		break;
	case KEY_RIGHT:
		scroller->left += SIDE_STEP;
		break;
	default:
		return false;
	}
	scroller__place(scroller, scroller->height);
	return true;
}
