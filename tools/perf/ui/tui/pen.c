// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/pen.h"

#include "lib/alloc.h"
#include "lib/text.h"
#include "ui/tui/libslang.h"

static const char *const color_names[NR_STYLE_COLORS] = {
	[STYLE_PLAIN] = "default", [STYLE_RED] = "red",	    [STYLE_GREEN] = "green",
	[STYLE_YELLOW] = "brown",  [STYLE_ACCENT] = "cyan",
};

void styles__define(bool color)
{
	for (int style = 0; style < NR_STYLES; style++) {
		int hue = style % STYLE_BOLD;
		SLtt_Char_Type attributes = (style & STYLE_BOLD ? SLTT_BOLD_MASK : 0) |
					    (style & STYLE_UNDERLINE ? SLTT_ULINE_MASK : 0) |
					    (style & STYLE_REVERSE ? SLTT_REV_MASK : 0);

		if (hue >= NR_STYLE_COLORS)
			continue;
		SLtt_set_color(style, NULL, color_names[color ? hue : STYLE_PLAIN], "default");
		SLtt_add_color_attribute(style, attributes);
		SLtt_set_mono(style, NULL, attributes);
	}
}

struct pen area__pen(struct area area, size_t line)
{
	return (struct pen){ .row = area.row + line,
			     .column = area.column,
			     .room = line < area.height ? area.width : 0 };
}

struct area area__below(struct area area, size_t lines)
{
	area.row += lines;
	area.height = less(area.height, lines);
	return area;
}

void area__erase(struct area area)
{
	SLsmg_set_color(STYLE_PLAIN);
	SLsmg_fill_region(area.row, area.column, area.height, area.width, ' ');
}

char *text__escape(const char *text, size_t limit)
{
	char *escaped;
	size_t size;
	FILE *out = allocated(open_memstream(&escaped, &size));

	text__fputs_cut(text, limit, out);
	if (fclose(out))
		out_of_memory();
	return escaped;
}

static void pen__advance(struct pen *pen, size_t columns)
{
	pen->column += columns;
	pen->room -= columns;
}

/* Returns where @escaped comes into view. Half of a wide character becomes a blank. */
static const char *pen__skip(struct pen *pen, const char *escaped)
{
	AUTO_FREE char *hidden = text__escape(escaped, pen->skip);
	AUTO_FREE char *halved = NULL;

	escaped += strlen(hidden);
	pen->skip -= text__width(hidden);
	if (!pen->skip || !*escaped)
		return escaped;
	halved = text__escape(escaped, 2);
	pen__pad(pen, 2);
	return escaped + strlen(halved);
}

void pen__write(struct pen *pen, unsigned int style, const char *text)
{
	AUTO_FREE char *escaped = text__escape(text, SIZE_MAX);
	const char *rest = pen__skip(pen, escaped);
	AUTO_FREE char *shown = text__escape(rest, pen->room);

	if (!pen->room)
		return;
	SLsmg_gotorc(pen->row, pen->column);
	SLsmg_set_color(pen->style | style);
	SLsmg_write_string(shown);
	pen__advance(pen, text__width(shown));
	if (rest[strlen(shown)])
		pen__fill(pen);
}

void pen__repeat(struct pen *pen, unsigned int style, const char *text, size_t count)
{
	while (count-- && pen->room)
		pen__write(pen, style, text);
}

void pen__pad(struct pen *pen, size_t columns)
{
	size_t skipped = min(columns, pen->skip);
	size_t shown = min(columns - skipped, pen->room);

	pen->skip -= skipped;
	SLsmg_set_color(pen->style);
	SLsmg_fill_region(pen->row, pen->column, 1, shown, ' ');
	pen__advance(pen, shown);
}

void pen__fill(struct pen *pen)
{
	pen__pad(pen, pen->skip + pen->room);
}

struct pen pen__split(struct pen *pen, size_t columns)
{
	struct pen part = *pen;

	pen__pad(pen, columns);
	part.room -= pen->room;
	return part;
}
