// SPDX-License-Identifier: GPL-2.0
#include "cli/browse.h"

#include <sys/stat.h>
#include <unistd.h>

#include "cli/message.h"
#include "lib/plugin.h"
#include "ui/stdio/table.h"
#include "ui/view/browser-feed.h"

#define NO_TUI "--tui is not in this build: make it again with libnewt"
#define NOT_FOR_BROWSERS "-D, --format and --output do not open a browser"

/* A load for a browser. */
struct feeder {
	struct analysis analysis; /* A shallow copy, with the callbacks below. */
	const struct analysis *given;
	struct browser *browser;
	size_t first; /* Of the inputs that are being loaded. */
};

static void feeder__progress(uint64_t done, uint64_t total, void *context)
{
	const struct feeder *feeder = context;

	browser__report(feeder->browser, (struct browser_progress){ done, total });
}

static bool feeder__snapshot(size_t input, struct profile *profile, void *context)
{
	const struct feeder *feeder = context;

	if (profile)
		browser__offer(feeder->browser, feeder->first + input, profile, false);
	return true;
}

static int feeder__load_range(struct feeder *feeder, size_t first, size_t end, struct error *err)
{
	CLEANUP(profiles__exit) struct profiles profiles = { 0 };
	const struct analysis *analysis = &feeder->analysis;
	int ret;

	if (first == end)
		return 0;
	feeder->first = first;
	if (end - first == analysis->input.paths.len)
		ret = analysis__load_all(analysis, &profiles, err);
	else
		ret = analysis__load(analysis, first, end - first, analysis__needs(analysis),
				     &profiles, err);
	for (size_t i = 0; !ret && i < profiles.len; i++)
		browser__offer(feeder->browser, first + i, steal(profiles.items[i]), true);
	return ret;
}

static bool input_args__is_pipe(const struct input_args *args, size_t index)
{
	const char *path = args->paths.items[index];
	struct stat st;

	if (args->fds || (strcmp(path, "-") ? stat(path, &st) : fstat(STDIN_FILENO, &st)))
		return false;
	return S_ISFIFO(st.st_mode) || S_ISSOCK(st.st_mode);
}

/* The pipes come last, so that their snapshots have something to be compared with. */
static int feeder__load(struct browser *browser, void *context, struct error *err)
{
	struct feeder *feeder = context;
	struct input_args *input = &feeder->analysis.input;
	size_t count = input->paths.len, first = 0, end = count;

	feeder->browser = browser;
	input->load.progress = feeder__progress;
	input->load.progress_context = feeder;
	/* Until the pipe has been read, it is not known whether it needs that baseline. */
	if (feeder->analysis.baseline_is_implied)
		return feeder__load_range(feeder, 0, count, err);

	input->load.snapshot = feeder__snapshot;
	while (first < end && !input_args__is_pipe(input, first))
		first++;
	while (first < end && !input_args__is_pipe(input, end - 1))
		end--;

	int ret = feeder__load_range(feeder, 0, first, err);

	ret = ret ?: feeder__load_range(feeder, end, count, err);
	return ret ?: feeder__load_range(feeder, first, end, err);
}

static void add_option(struct strlist *args, const char *name, const char *value)
{
	if (value)
		strlist__printf(args, "--%s=%s", name, value);
}

/* A child has neither our standard input nor our other files, but can open them through us. */
static char *input_args__path_for_child(const struct input_args *args, size_t index)
{
	const char *path = args->paths.items[index];

	if (args->fds || !strcmp(path, "-") || !strcmp(path, "/dev/stdin"))
		return xasprintf("/proc/%d/fd/%d", getpid(),
				 args->fds ? args->fds[index] : STDIN_FILENO);
	return xstrdup(path);
}

static int feeder__input_args(size_t index, struct strlist *args, void *context, struct error *err)
{
	const struct analysis *analysis = &((const struct feeder *)context)->analysis;
	const struct input_args *input = &analysis->input;
	struct symbol_opts symbols = symbol_args__describe(&analysis->symbols, input, index);
	AUTO_FREE char *path = input_args__path_for_child(input, index);

	if (input_args__is_pipe(input, index))
		return error__set(err, -ESPIPE,
				  "A pipe cannot be read again: save %s to a file to run scripts",
				  strcmp(input->paths.items[index], "-") ? path : "the input");
	if (input->fds && !input->fds[index])
		return error__set(
			err, -ENOENT,
			"Only the last run of each side is still on disk: use --keep for all");
	add_option(args, "input", path);
	if (symbols.symfs)
		strlist__printf(args, "--symfs=%s%s", symbols.symfs,
				symbols.symfs_is_flat ? ",flat" : "");
	add_option(args, "kallsyms", symbols.kallsyms);
	add_option(args, "vmlinux", symbols.vmlinux);
	add_option(args, "buildid-dir", symbols.buildid_dir);
	vector__for_each(&analysis->symbols.symbol_path, place)
		add_option(args, "symbol-path", *place);
	if (symbols.modules)
		strlist__add(args, "--modules");
	if (symbols.trust_binaries)
		strlist__add(args, "--trust-binaries");
	if (input->load.force)
		strlist__add(args, "--force");
	return 0;
}

static int open_tui(struct browser *browser, struct error *err)
{
#ifdef HAVE_NEWT
	return tui__browse(browser, err);
#else
	return error__set(err, -ENOSYS, NO_TUI);
#endif
}

static int open_gtk(struct browser *browser, struct error *err)
{
#ifdef HAVE_GTK
	browse_fn *browse = plugin__load("gtk", "gtk__browse", err);

	return browse ? browse(browser, err) : -ENOENT;
#else
	return error__set(err, -ENOSYS, "--gtk is not in this build: make it again with GTK 4");
#endif
}

static int analysis__open_front_end(const struct analysis *analysis, struct browser *browser,
				    struct error *err)
{
	const struct output_args *output = &analysis->output;

	if (analysis->compare.stream)
		return error__set(err, -EINVAL, "--stream has no rows to browse");
	if (analysis->input.dump || output->path || output->ui.front_end)
		return error__set(err, -EINVAL, NOT_FOR_BROWSERS);
	if (output->screen == SCREEN_GTK)
		return open_gtk(browser, err);
	return open_tui(browser, err);
}

/* The gate judges what the command line asked for, whatever the user has looked at since. */
static int analysis__conclude(const struct analysis *analysis, struct browser_outcome outcome,
			      struct error *err)
{
	SCOPED(result) result = NULL;

	if (outcome.failure) {
		analysis__warn_of_inputs(analysis, outcome.profiles);
		return outcome.failure;
	}
	if (!analysis->compare.change.has_gate)
		return 0;
	if (outcome.is_loading || !outcome.profiles->items[0]) {
		print_diagnostic("gate undecided: ", "the inputs were not read to the end");
		return EXIT_UNDECIDED;
	}
	result = analysis__result(analysis, outcome.profiles, err);
	return result ? result__exit_status(result, true) : -EINVAL;
}

static int feeder__conclude(struct browser *browser, void *context)
{
	const struct feeder *feeder = context;
	struct error err;

	return conclude(analysis__conclude(feeder->given, browser__finish(browser, &err), &err),
			&err);
}

bool analysis__wants_browser(const struct analysis *analysis)
{
	const struct output_args *output = &analysis->output;

	if (output->screen == SCREEN_DEFAULT)
		return analysis->browses_by_default && !output->ui.separator &&
		       isatty(STDOUT_FILENO);
	return output->screen != SCREEN_STDIO;
}

static void warn_of_fallback(const struct ui_opts *ui, struct error *why)
{
	error__append(why, "; printing the result instead");
	if (!ui->quiet)
		print_diagnostic("warning: ", why->message);
}

int analysis__browse(const struct analysis *analysis, struct error *err)
{
	if (!analysis__wants_browser(analysis))
		return NOT_BROWSED;

	AUTO_FREE unsigned int *sides =
		input_args__sides(&analysis->input, analysis->input.paths.len);
	struct ui_opts ui = output_args__resolve(&analysis->output);
	struct feeder feeder = { .analysis = *analysis, .given = analysis };
	SCOPED(browser) browser = browser__new(&(struct browser_opts){
		.paths = &analysis->input.paths,
		.source = { .sides = sides,
			    .compare = &analysis->compare,
			    .ui = &ui,
			    .print = stdio__print_listing },
		.load = feeder__load,
		.input_args = feeder__input_args,
		.conclude = feeder__conclude,
		.context = &feeder,
	});

	feeder.analysis.compare.needs |= VIEW_NEEDS;
	if (analysis__open_front_end(analysis, browser, err)) {
		if (analysis->output.screen != SCREEN_DEFAULT)
			warn_of_fallback(&ui, err);
		return NOT_BROWSED;
	}

	struct browser_outcome outcome = browser__finish(browser, err);
	int ret = analysis__conclude(analysis, outcome, err);

	/* A load may wait on its pipe for ever, and it uses what returning would free. */
	if (outcome.is_loading)
		_exit(conclude(ret, err));
	return ret;
}

bool analysis__browse_annotation(const struct analysis *analysis, const struct annotator *annotator,
				 struct annotation *annotation, bool has_format)
{
	struct ui_opts ui = output_args__resolve(&analysis->output);
	struct error err = { NO_TUI };

	if (has_format || analysis->input.dump || analysis->output.path) {
		error__printf(&err, NOT_FOR_BROWSERS);
#ifdef HAVE_NEWT
	} else if (!tui__annotate(annotator, annotation, ui.color, &err)) {
		analysis__warn(analysis, &annotator->result->warnings);
		return true;
#endif
	}
	warn_of_fallback(&ui, &err);
	return false;
}
