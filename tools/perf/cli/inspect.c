// SPDX-License-Identifier: GPL-2.0
#include "cli/inspect.h"

#include <sys/stat.h>

#include "cli/present.h"
#include "formats/format.h"
#include "lib/text.h"
#include "session/inventory.h"

static bool can_be_read_twice(const char *path)
{
	struct stat status;

	return strcmp(path, "-") && (stat(path, &status) || !S_ISFIFO(status.st_mode));
}

static int analysis__read_inventory(const struct analysis *analysis, bool with_stats,
				    struct inventory *inventory, struct error *err)
{
	struct load_input input = { .path = analysis->input.paths.items[0] };
	struct load_job job = { .input = &input, .opts = &analysis->input.load };
	int ret = load_job__open(&job, err);

	if (!ret && !load_job__is_recording(&job))
		ret = error__set(
			err, -EINVAL,
			"%s: it is not a perf.data file, so it has no header or records to "
			"show. Leave out --header, --header-only and --stats",
			input.path);
	ret = ret ?: inventory__read(inventory, &job.window, with_stats, err);
	window__exit(&job.window);
	return ret;
}

static void print_lines(const struct strlist *lines, const char *prefix, FILE *out)
{
	vector__for_each(lines, line) {
		fputs(prefix, out);
		text__fputs(*line, out);
		fputc('\n', out);
	}
}

static void print_inventory(void *context, const struct ui_opts *ui, FILE *out)
{
	const struct inventory *inventory = context;

	print_lines(&ui->header, "# ", out);
	print_lines(&inventory->stats, "", out);
}

int analysis__inspect(struct analysis *analysis, const struct inspect_args *args, struct error *err)
{
	CLEANUP(inventory__exit) struct inventory inventory = { 0 };
	struct output_args *output = &analysis->output;
	bool has_table = !args->header_only && !args->stats;
	int ret;

	if (!ui_opts__is_table(&output->ui))
		return error__set(err, -EINVAL,
				  "--header, --header-only and --stats print plain text; "
				  "leave out --format");
	if (has_table && !can_be_read_twice(analysis->input.paths.items[0]))
		return error__set(err, -ESPIPE,
				  "--header cannot read a pipe both for its header and for its "
				  "table; save it to a file, or use --header-only");
	ret = analysis__prepare(analysis, err);
	ret = ret ?: analysis__read_inventory(analysis, args->stats, &inventory, err);
	if (ret)
		return ret;
	if (args->header || args->header_only)
		output->ui.header = inventory.header;
	output->screen = SCREEN_STDIO;
	if (has_table)
		return analysis__finish(analysis, err);
	return analysis__print(analysis, &inventory.warnings, print_inventory, &inventory, err);
}
