// SPDX-License-Identifier: GPL-2.0
/* What a line means depends on all the others, so the file is surveyed first and then read. */
#include "formats/folded/read.h"

#include <math.h>

#include "formats/estimate.h"
#include "formats/folded/note.h"
#include "formats/folded/syntax.h"
#include "lib/lines.h"
#include "profile/builder.h"
#include "profile/scale.h"
#include "symbol/rules.h"

enum count_column { FIRST, LAST, NR_COLUMNS };

struct folded_survey {
	size_t nr_lines,
		nr_pairs; /* Those with a stack, and those of them that end in two numbers. */
	bool has_frames; /* A list of numbers is no profile. */
	long double totals[NR_COLUMNS];
	unsigned int decimals[NR_COLUMNS];
	struct folded_note notes[NR_COLUMNS];
};

struct folded_reader {
	struct lines lines;
	const struct load_job *job;
	struct folded_survey survey;
	bool paired;
};

static void folded_reader__exit(struct folded_reader *reader)
{
	lines__exit(&reader->lines);
}

/* A # starts a comment, but a frame such as #<Class>.new may start a stack. */
static bool is_comment(const char *line)
{
	return *line == '#' && (line[1] == ' ' || !folded__ends_in_count(line));
}

/* py-spy writes a sample without frames as a blank and a count. */
static bool take_last_count(char *line, long double *count)
{
	return folded__take_count(line, count) || folded__take_lone_count(line, count);
}

static void folded_survey__add(struct folded_survey *survey, enum count_column column,
			       long double count)
{
	unsigned int *decimals = &survey->decimals[column];

	survey->totals[column] += count;
	while (*decimals < MAX_DECIMALS) {
		long double scaled = count * power_of_ten(*decimals);

		if (fabsl(scaled - roundl(scaled)) <= scaled * 1e-18L)
			break;
		++*decimals;
	}
}

static int folded_reader__refuse(const struct folded_reader *reader, struct error *err)
{
	const struct lines *lines = &reader->lines;

	if (reader->survey.nr_lines)
		return error__set(
			err, -EBADMSG,
			"%s: line %zu does not end in a count, such as 40 or 1.5, after a blank",
			lines->path, lines->number);
	return error__unknown_format(err, lines->path);
}

static int folded_reader__survey(struct folded_reader *reader, struct error *err)
{
	struct folded_survey *survey = &reader->survey;
	long double count;
	char *line;

	while ((line = lines__next(&reader->lines))) {
		if (!folded_notes__add_line(survey->notes, line))
			return error__set(err, -EBADMSG,
					  "%s: line %zu is not like '# perfdelta runs=5 lost=40 0'",
					  reader->lines.path, reader->lines.number);
		if (is_comment(line))
			continue;
		if (!take_last_count(line, &count))
			return folded_reader__refuse(reader, err);
		survey->nr_lines++;
		survey->has_frames |= *line != '\0';
		folded_survey__add(survey, LAST, count);
		if (take_last_count(line, &count)) {
			survey->nr_pairs++;
			folded_survey__add(survey, FIRST, count);
		}
	}
	if (!survey->nr_lines && !reader->lines.fault)
		return error__set(err, -EBADMSG,
				  "%s: the file is empty but for blanks and comments",
				  reader->lines.path);
	if (!survey->has_frames && !reader->lines.fault)
		return error__set(err, -EBADMSG,
				  "%s: it has only counts, and no line like 'main;parse 40'",
				  reader->lines.path);
	return lines__check(&reader->lines, err);
}

static int folded_reader__choose_columns(struct folded_reader *reader, struct profile *profile,
					 struct error *err)
{
	const struct load_opts *opts = reader->job->opts;
	bool all_pairs = reader->survey.nr_pairs == reader->survey.nr_lines;

	if (opts->counts == TWO_COUNTS && !all_pairs)
		return error__set(err, -EBADMSG, "%s: --counts=2, but not every line has two",
				  profile->path);
	reader->paired = all_pairs && opts->counts != ONE_COUNT;
	if (reader->paired && opts->counts == ANY_COUNTS && !opts->alone) {
		reader->paired = false;
		strlist__printf(
			&profile->warnings,
			"%s: every line ends in two numbers, and the first is taken as part of "
			"the name. If they are two sides, give this file alone; if not, "
			"give --counts=1",
			profile->path);
	}
	return 0;
}

static int builder__push_frames(struct builder *builder, char *line, const struct lines *lines,
				struct error *err)
{
	uint32_t *frames;

	while (line) {
		char *name = folded__take_frame(&line);
		uint32_t level = folded__read_frame(name);

		if (strlen(name) > MAX_NAME_SIZE)
			return error__set(err, -E2BIG,
					  "%s: line %zu has a name longer than %d bytes",
					  lines->path, lines->number, MAX_NAME_SIZE);
		if (builder->stack.len == MAX_STACK_DEPTH)
			return error__set(err, -E2BIG, "%s: line %zu has more than %d frames",
					  lines->path, lines->number, MAX_STACK_DEPTH);
		if (level == 'k')
			builder->profile->lacks &= ~LACKS_LEVELS;
		if (*name)
			vector__push(&builder->stack, builder__named_frame(builder, name, level));
	}
	if (!builder->stack.len)
		vector__push(&builder->stack, builder__named_frame(builder, UNKNOWN_TEXT, '.'));
	frames = builder->stack.items;
	for (size_t i = 0, j = builder->stack.len - 1; i < j; i++, j--) {
		uint32_t outer = frames[i];

		frames[i] = frames[j];
		frames[j] = outer;
	}
	return 0;
}

/* Gives a frame such as "parse (job.py:12)" its source location. */
static void profile__locate_frames(struct profile *profile)
{
	CLEANUP(rules__exit) struct rules rules = { 0 };

	vector__for_each(&profile->frames, frame) {
		struct function *function = &profile->functions.items[frame->function];
		CLEANUP(stem__exit)
		struct stem stem = rules__apply(&rules, OF_FUNCTION,
						profile__string(profile, function->key.name));

		if (!stem.file && !stem.class)
			continue;
		function->file = pool__add_string(&profile->strings, stem.file ?: stem.class);

		struct source_location location = { frame->function, function->file, stem.line };

		frame->source_locations =
			pool__add(&profile->source_locations, &location, sizeof(location));
		profile->lacks &= ~NEED_LINE;
	}
}

static void profile__take_note(struct profile *profile, const struct folded_note *note,
			       double total)
{
	profile->coverage.nr_summed = (uint32_t)note->facts[FOLDED_RUNS];
	profile->events.items[0].coverage = (struct event_coverage){
		.sampled = total,
		.lost = note->facts[FOLDED_LOST],
		.throttled = note->facts[FOLDED_THROTTLED],
		.multiplexed = note->facts[FOLDED_MULTIPLEXED],
	};
}

static int folded_reader__read(struct folded_reader *reader, enum count_column column,
			       struct profile *profile, struct error *err)
{
	long double total = reader->survey.totals[column], counts[NR_COLUMNS] = { 0 };
	unsigned int decimals = decimals_that_fit(total, reader->survey.decimals[column]);
	CLEANUP(builder__exit) struct builder builder;
	size_t nr_stacks = 0;
	char *line;

	builder__init(&builder, profile);
	if (total > MAX_TOTAL)
		return error__set(err, -ERANGE, "%s: its counts add up to more than 2^63",
				  profile->path);
	builder__no_labels(&builder);
	profile->is_named = true;
	profile->lacks_addresses = true;
	profile->lacks = NEED_DSO | NEED_COMM | NEED_THREAD | NEED_CPU | NEED_LINE | LACKS_LEVELS |
			 LACKS_EXCLUSIONS;
	vector__push(&profile->events, { .name = builder__string(&builder, "samples"),
					 .unit = builder__string(&builder, PLAIN_COUNTS),
					 .decimals = decimals });
	profile__take_note(profile, &reader->survey.notes[column], (double)total);
	lines__rewind(&reader->lines);
	while ((line = lines__next(&reader->lines))) {
		if (is_comment(line))
			continue;
		if (!take_last_count(line, &counts[LAST]) ||
		    (reader->paired && !take_last_count(line, &counts[FIRST])) ||
		    counts[column] > total)
			return error__set(err, -ESTALE, "%s: it changed while it was read",
					  profile->path);

		struct cost cost = { .period = (uint64_t)roundl(counts[column] *
								power_of_ten(decimals)) };

		if (!cost.period)
			continue;
		if (builder__push_frames(&builder, line, &reader->lines, err))
			return -E2BIG;

		struct sample_key key = builder__take_stack(&builder);

		builder__add(&builder, &key, &cost);
		nr_stacks++;
	}
	profile__estimate_samples(profile, 0);
	if (reader->job->opts->needs & NEED_LINE)
		profile__locate_frames(profile);
	if (reader->paired && column == LAST && nr_stacks > profile->samples.len &&
	    reader->job->opts->counts == ANY_COUNTS)
		strlist__printf(
			&profile->warnings,
			"%s: every line ends in two numbers, which are taken as two sides, yet "
			"stacks repeat. If the first is part of the name, give --counts=1",
			profile->path);
	return lines__check(&reader->lines, err);
}

int folded__read(struct load_job *job, struct error *err)
{
	CLEANUP(folded_reader__exit) struct folded_reader reader = { .job = job };
	int failure = load_job__open_lines(job, &reader.lines, err);

	failure = failure ?: folded_reader__survey(&reader, err);
	failure =
		failure ?: folded_reader__choose_columns(&reader, load_job__add_profile(job), err);
	if (!failure && reader.paired && job->opts->both_sides) {
		failure = folded_reader__read(&reader, FIRST, job->profiles.items[0], err);
		load_job__add_profile(job);
	}
	return failure ?: folded_reader__read(&reader, LAST, *vector__last(&job->profiles), err);
}
