// SPDX-License-Identifier: GPL-2.0
#include "formats/pprof/read.h"

#include <inttypes.h>

#include "formats/estimate.h"
#include "formats/pprof/reader.h"
#include "profile/merge.h"

static void pprof_reader__exit(struct pprof_reader *reader)
{
	builder__exit(&reader->builder);
	free(reader->strings);
	free(reader->frame_numbers);
	vector__exit(&reader->last_labels.encoded);
	hashmap__exit(&reader->mappings.by_id);
	hashmap__exit(&reader->locations.by_id);
	hashmap__exit(&reader->functions.by_id);
	vector__exit(&reader->sources);
	strlist__exit(&reader->negative);
}

static void pprof_reader__read_run(struct pprof_reader *reader)
{
	const Pprof__Run *run = reader->run;
	struct profile *profile = reader->profile;

	for (size_t i = 0; i < run->n_lacks; i++)
		for (size_t j = 0; j < ARRAY_SIZE(lack_words); j++)
			if (!strcmp(pprof_reader__text(reader, run->lacks[i]), lack_words[j].word))
				profile->lacks |= lack_words[j].bit;
	profile->has_calls = run->has_calls;
	profile->has_call_graph = run->has_call_graph;
	profile->lost = run->lost;
	profile->complete = !run->incomplete;
	if (run->incomplete)
		strlist__printf(&profile->warnings,
				"%s: it was made from a recording that was cut short or never "
				"finished. Record again for the whole run",
				profile->path);
	if (run->lost)
		strlist__printf(&profile->warnings,
				"%s: %" PRIu64 " samples were lost while recording. Record with a "
				"larger buffer (-m) or a lower frequency (-F)",
				profile->path, run->lost);
	if (profile__is_uncounted_sum(profile))
		strlist__printf(
			&profile->warnings,
			"%s: it is a sum that does not say of how many runs, so the cost of "
			"one run is not known. Add that with 'perfdelta convert --runs N'",
			profile->path);
}

static void pprof_reader__survey_foreign(struct pprof_reader *reader)
{
	struct profile *profile = reader->profile;

	profile->lacks = NEED_COMM | NEED_THREAD | NEED_CPU | NEED_LINE | LACKS_EXCLUSIONS;
	if (profile->dsos.len == 1)
		profile->lacks |= NEED_DSO | LACKS_LEVELS;
	for (size_t i = 0; i < reader->message->n_functions; i++)
		if (reader->message->functions[i]->file)
			profile->lacks &= ~NEED_LINE;
	if (reader->message->n_locations && !reader->message->n_functions)
		strlist__printf(
			&profile->warnings,
			"%s: it has addresses but no names. Add them with 'pprof -proto PROGRAM %s'",
			profile->path, profile->path);
}

static int pprof_reader__read(struct pprof_reader *reader, struct error *err)
{
	reader->profile->is_named = true;
	reader->profile->duration = max(reader->message->duration, (int64_t)0);
	pprof_reader__read_events(reader);
	if (reader->fault)
		return 0;
	pprof_reader__read_code(reader);
	if (!reader->run)
		pprof_reader__survey_foreign(reader);

	int failure = pprof_reader__read_samples(reader, err);

	if (failure)
		return failure;
	pprof_reader__read_calls(reader);
	pprof_reader__read_coverage(reader);
	if (reader->run)
		pprof_reader__read_run(reader);
	vector__for_each(&reader->sources, source)
		if (!reader->run && !source->count_column && !source->sampled_column)
			profile__estimate_samples(reader->profile, source->event);
	return 0;
}

/* Fails if nothing is left that the user asked for. */
static int pprof_reader__report_negative(const struct pprof_reader *reader, struct error *err)
{
	const char *wanted = reader->job->opts->event;
	struct profile *profile = reader->profile;

	vector__for_each(&reader->negative, name) {
		if (!profile->events.len || (wanted && !strcmp(wanted, *name)))
			return error__set(err, -ERANGE,
					  "%s: '%s' has negative values, so it is a difference "
					  "already; compare the profiles that it was made from",
					  profile->path, *name);
		if (!wanted)
			strlist__printf(
				&profile->warnings,
				"%s: '%s' is left out, since it has negative values. To see "
				"it, compare the profiles that this one is the difference of",
				profile->path, *name);
	}
	return 0;
}

int pprof__read(struct load_job *job, struct error *err)
{
	struct profile *profile = load_job__add_profile(job);
	CLEANUP(pprof_tables__exit) struct pprof_tables tables = { 0 };
	int failure = pprof_tables__read(&tables, job, err);
	const Pprof__Profile *message = tables.message;

	if (failure)
		return failure;

	CLEANUP(pprof_reader__exit)
	struct pprof_reader reader = {
		.tables = &tables,
		.message = message,
		.run = message->run,
		.job = job,
		.profile = profile,
		.strings = xcalloc(message->n_strings, sizeof(*reader.strings)),
		.frame_numbers = xcalloc(message->n_locations, sizeof(*reader.frame_numbers)),
	};

	builder__init(&reader.builder, profile);
	failure = pprof_reader__read(&reader, err);
	if (reader.fault)
		return error__set(err, -EBADMSG, "%s: a damaged pprof profile: %s", profile->path,
				  reader.fault);
	return failure ?: pprof_reader__report_negative(&reader, err);
}
