// SPDX-License-Identifier: GPL-2.0
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "builtin.h"
#include "cli/analysis.h"
#include "cli/output-file.h"
#include "formats/pprof/write.h"
#include "match/code/fingerprinter.h"
#include "match/lines/builds.h"
#include "profile/merge.h"
#include "profile/repeated-warnings.h"
#include "profile/scale.h"
#include "session/limits.h"

/* How many inputs are in memory at once, unless --jobs says otherwise. */
enum { BATCH_SIZE = 8 };

enum format { FORMAT_BY_NAME, FORMAT_PPROF, FORMAT_FOLDED };

struct conversion {
	struct analysis analysis; /* First, for ANALYSIS_PART(). */
	const char *output;
	enum format format;
	unsigned int nr_runs; /* 0 to count them. */
};

static const char *const format_words[] = { "auto", "pprof", "folded", NULL };

static const struct option_def options[] = {
	OPT_STRING('o', "output", "FILE", struct conversion, output,
		   "where to write; - is standard output"),
	OPT_CHOICE(0, "format", "FORMAT", struct conversion, format, format_words,
		   "what to write, if FILE does not tell"),
	OPT_NUMBER(0, "runs", "N", struct conversion, nr_runs,
		   "the inputs are N runs in all (default: count them)"),
	OPT_FLAG(0, "inline", struct conversion, analysis.compare.names.inlines,
		 "give inlined functions frames in folded stacks"),
	OPT_FLAG('q', "quiet", struct conversion, analysis.output.ui.quiet, "print no warnings"),
};

static const struct option_group convert_options = OPTION_GROUP("Convert", options);

static const struct option_part parts[] = {
	{ .group = &convert_options },
	ANALYSIS_PART(input_options, input),
	ANALYSIS_PART(symbol_options, symbols),
};

static enum format format_of_name(const char *path)
{
	static const struct {
		const char *suffix;
		enum format format;
	} suffixes[] = {
		{ ".pb.gz", FORMAT_PPROF },
		{ ".pprof", FORMAT_PPROF },
		{ ".folded", FORMAT_FOLDED },
		{ ".collapsed", FORMAT_FOLDED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if (!strcasecmp(path + strlen(path) - min(strlen(path), strlen(suffixes[i].suffix)),
				suffixes[i].suffix))
			return suffixes[i].format;
	return FORMAT_BY_NAME;
}

static int conversion__resolve(struct conversion *conversion, struct error *err)
{
	struct analysis *analysis = &conversion->analysis;
	const char *path = conversion->output;

	if (!analysis->input.paths.len)
		strlist__add(&analysis->input.paths, DEFAULT_INPUT);
	if (!path || !*path)
		return error__set(err, -EINVAL, "name the output: -o FILE.pb.gz or -o FILE.folded");
	analysis->output.path = strcmp(path, "-") ? path : NULL;
	analysis->output.no_pager = true;
	conversion->format = conversion->format ?: format_of_name(path);
	if (!conversion->format)
		return error__set(
			err, -EINVAL,
			"%s: end the name in .pb.gz or .folded, or give --format=pprof or "
			"--format=folded",
			path);
	analysis->compare.needs = NEED_STACK;
	analysis->compare.children = CHILDREN_OFF;
	if (conversion->format == FORMAT_FOLDED) {
		int ret = ui_opts__parse_format(&analysis->output.ui, "folded", err);

		return ret ?: sort_order__parse(&analysis->compare.sort, "symbol", err);
	}
	if (!analysis->output.path && isatty(STDOUT_FILENO))
		return error__set(err, -EINVAL,
				  "standard output is a terminal, and pprof is binary");
	return 0;
}

static unsigned int conversion__needs(const struct conversion *conversion)
{
	unsigned int needs = NEED_DSO | NEED_SYMBOL | NEED_STACK;

	if (conversion->format == FORMAT_FOLDED)
		return needs | (conversion->analysis.compare.names.inlines ? NEED_INLINE : 0);
	needs |= NEED_COMM | NEED_LINE | NEED_INLINE;
	return needs | (conversion->analysis.input.paths.len == 1 ? NEED_THREAD | NEED_CPU : 0);
}

/* Adds @count inputs, from number @first on, to the empty @profiles. */
static int conversion__load(const struct conversion *conversion, size_t first, size_t count,
			    struct profiles *profiles, struct error *err)
{
	int ret = analysis__load(&conversion->analysis, first, count, conversion__needs(conversion),
				 profiles, err);

	if (!ret && conversion->format != FORMAT_FOLDED)
		vector__for_each(profiles, profile)
			profile__add_fingerprints(*profile,
						  conversion->analysis.input.load.nr_threads);
	return ret;
}

static int conversion__sum(const struct conversion *conversion, struct profile *sum,
			   struct error *err)
{
	const struct analysis *analysis = &conversion->analysis;
	size_t count = analysis->input.paths.len;
	size_t step = min(analysis->input.load.nr_threads ?: BATCH_SIZE,
			  (unsigned int)MAX_COMPARED_INPUTS);
	SCOPED(merger) merger = merger__new(sum);
	CLEANUP(strlist__exit) struct strlist warnings = { 0 };
	int ret = 0;

	for (size_t first = 0; !ret && first < count; first += step) {
		CLEANUP(profiles__exit) struct profiles batch = { 0 };

		ret = conversion__load(conversion, first, min(step, count - first), &batch, err);
		for (size_t i = 0; !ret && i < batch.len; i++) {
			strlist__extend(&warnings, &batch.items[i]->warnings);
			profile__add_shapes(batch.items[i]);
			ret = merger__add(merger, batch.items[i], err);
		}
	}
	warnings__fold(&warnings, &analysis->input.paths);
	analysis__warn(analysis, &warnings);
	if (!ret)
		merger__finish(merger);
	return ret;
}

/* When the newest input was written. A pipe is being written now. */
static time_t conversion__date(const struct conversion *conversion)
{
	time_t date = 0;

	vector__for_each(&conversion->analysis.input.paths, path) {
		struct stat status;

		date = max(date, stat(*path, &status) ? time(NULL) : status.st_mtime);
	}
	return date;
}

static int conversion__write_pprof(const struct conversion *conversion,
				   const struct profile *profile, struct error *err)
{
	unsigned int nr_threads = conversion->analysis.input.load.nr_threads;
	const char *path = conversion->analysis.output.path;
	time_t date = conversion__date(conversion);
	struct output_file file;
	int ret;

	if (!path)
		return profile__write_pprof(profile, date, nr_threads, STDOUT_FILENO,
					    "standard output", err);
	ret = output_file__open(&file, path, err);
	if (ret)
		return ret;
	ret = profile__write_pprof(profile, date, nr_threads, fileno(file.stream), path, err);
	if (!ret)
		return output_file__close(&file, err);
	output_file__abandon(&file);
	return ret;
}

static int conversion__run(const struct conversion *conversion, struct error *err)
{
	const struct analysis *analysis = &conversion->analysis;
	CLEANUP(profiles__exit) struct profiles one = { 0 };
	int ret;

	if (analysis->input.paths.len == 1)
		ret = conversion__load(conversion, 0, 1, &one, err);
	else
		ret = conversion__sum(conversion,
				      *vector__push(&one, profile__new(conversion->output)), err);
	if (ret)
		return ret;
	if (analysis->input.paths.len == 1)
		profile__add_shapes(one.items[0]);
	if (conversion->nr_runs)
		one.items[0]->coverage.nr_summed = conversion->nr_runs;
	if (conversion->format == FORMAT_FOLDED) {
		for (uint32_t i = 0; i < one.items[0]->events.len; i++)
			profile__correct_periods(one.items[0], i);
		return analysis__compare(analysis, &one, err);
	}
	analysis__warn(analysis, &one.items[0]->warnings);
	return conversion__write_pprof(conversion, one.items[0], err);
}

static void conversion__exit(struct conversion *conversion)
{
	analysis__exit(&conversion->analysis);
}

static int cmd_convert(struct invocation *invocation, struct error *err)
{
	CLEANUP(conversion__exit)
	struct conversion conversion = { .analysis.input.are_summed = true };
	int ret = invocation__parse(invocation, &conversion, &conversion.analysis.input.paths, err);

	ret = ret ?: conversion__resolve(&conversion, err);
	ret = ret ?: analysis__prepare(&conversion.analysis, err);
	return ret ?: conversion__run(&conversion, err);
}

const struct command convert_command = {
	.name = "convert",
	.summary = "Sum profiles into one that needs no binaries",
	.options = OPTIONS("perfdelta convert", "[FILE...] -o OUTPUT", parts),
	.run = cmd_convert,
};
