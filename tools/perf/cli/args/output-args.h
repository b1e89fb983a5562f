/* SPDX-License-Identifier: GPL-2.0 */
/* In what form a result is shown, and where. */
#pragma once

#include "lib/options.h"
#include "ui/ui.h"

enum color_when { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

enum screen_choice { SCREEN_DEFAULT, SCREEN_STDIO, SCREEN_TUI, SCREEN_GTK };

struct output_args {
	struct ui_opts ui;
	const char *path; /* NULL for standard output. */
	enum color_when color;
	bool no_pager;
	enum screen_choice screen;
};

extern const struct option_group output_options;

option_setter output_args__set_path;

/* The front end's options, with all that depends on the terminal decided. */
struct ui_opts output_args__resolve(const struct output_args *args);
