// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/style.h"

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
