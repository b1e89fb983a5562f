/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <stdbool.h>

/* A colour, with any of the attributes. The background is always the terminal's own. */
enum style {
	STYLE_PLAIN,
	STYLE_RED,
	STYLE_GREEN,
	STYLE_YELLOW,
	STYLE_ACCENT,
	NR_STYLE_COLORS,

	STYLE_BOLD = 1 << 3,
	STYLE_UNDERLINE = 1 << 4,
	STYLE_REVERSE = 1 << 5,
	NR_STYLES = 1 << 6,
};

/* Without @color only the attributes are left. */
void styles__define(bool color);
