// SPDX-License-Identifier: GPL-2.0
#include "cli/args/output-args.h"

#include <sys/ioctl.h>
#include <unistd.h>

static int set_format(void *field, const struct option_use *use, struct error *err)
{
	struct output_args *args = field;

	return ui_opts__parse_format(&args->ui, use->value, err);
}

int output_args__set_path(void *field, const struct option_use *use, struct error *err)
{
	struct output_args *args = field;

	if (!*use->value)
		return error__set(err, -EINVAL, "the file's name is empty");
	args->path = strcmp(use->value, "-") ? use->value : NULL;
	return 0;
}

static int set_separator(void *field, const struct option_use *use, struct error *err)
{
	struct output_args *args = field;

	return ui_opts__parse_separator(&args->ui, use->value, err);
}

static int set_widths(void *field, const struct option_use *use, struct error *err)
{
	struct output_args *args = field;

	return hpp_opts__parse_widths(&args->ui.columns, use->value, err);
}

static int output_args__choose(struct output_args *args, enum screen_choice screen, bool negated)
{
	if (!negated)
		args->screen = screen;
	else if (args->screen == screen || args->screen == SCREEN_DEFAULT)
		args->screen = screen == SCREEN_TUI ? SCREEN_STDIO : SCREEN_DEFAULT;
	return 0;
}

static int set_stdio(void *field, const struct option_use *use, struct error *err)
{
	return output_args__choose(field, SCREEN_STDIO, use->negated);
}

static int set_tui(void *field, const struct option_use *use, struct error *err)
{
	return output_args__choose(field, SCREEN_TUI, use->negated);
}

static int set_gtk(void *field, const struct option_use *use, struct error *err)
{
	return output_args__choose(field, SCREEN_GTK, use->negated);
}

static const char *const color_words[] = {
	[COLOR_AUTO] = "auto",
	[COLOR_ALWAYS] = "always",
	[COLOR_NEVER] = "never",
	NULL,
};

static const struct option_def options[] = {
	OPT_CALLBACK(0, "format", "FORMAT", set_format, "how to print it (default: stdio)",
		     .list_words = front_ends__list),
	OPT_CALLBACK(0, "output", "FILE", output_args__set_path, "write the result to FILE"),
	OPT_CALLBACK('t', "field-separator", "SEP", set_separator,
		     "put SEP between columns, and pad nothing"),
	OPT_CALLBACK('w', "column-widths", "W,...", set_widths, "fix the columns' widths; 0 fits"),
	OPT_FLAG('P', "full-paths", struct output_args, ui.columns.full_paths,
		 "show each binary's whole path"),
	OPT_FLAG(0, "group", struct output_args, ui.columns.group,
		 "show the other events beside the first"),
	OPT_CALLBACK(0, "stdio", NULL, set_stdio, "print the result, and open no browser"),
	OPT_CALLBACK(0, "tui", NULL, set_tui, "browse the result in the terminal"),
	OPT_CALLBACK(0, "gtk", NULL, set_gtk, "browse the result in a window"),
	OPT_CHOICE(0, "stdio-color", "WHEN", struct output_args, color, color_words,
		   "when to use colour (default: auto)", .implied = "always"),
	OPT_FLAG(0, "no-pager", struct output_args, no_pager, "print straight to the terminal"),
	OPT_FLAG('v', "verbose", struct output_args, ui.verbose,
		 "show every row, the inputs, and the names that were paired"),
	OPT_FLAG('q', "quiet", struct output_args, ui.quiet,
		 "print only rows: no # lines, no warnings"),
};

const struct option_group output_options = OPTION_GROUP("Output", options);

static bool terminal_wants_color(void)
{
	const char *no_color = getenv("NO_COLOR") ?: "", *term = getenv("TERM") ?: "";

	return isatty(STDOUT_FILENO) && !*no_color && strcmp(term, "dumb");
}

static size_t terminal_width(void)
{
	struct winsize size;

	return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) ? 0 : size.ws_col;
}

struct ui_opts output_args__resolve(const struct output_args *args)
{
	struct ui_opts ui = args->ui;

	ui.verbose = ui.verbose && !ui.quiet;
	ui.color = args->color == COLOR_AUTO ? !args->path && terminal_wants_color() :
					       args->color == COLOR_ALWAYS;
	ui.width = args->path ? 0 : terminal_width();
	return ui;
}
