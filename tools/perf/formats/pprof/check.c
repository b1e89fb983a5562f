// SPDX-License-Identifier: GPL-2.0
#include "formats/pprof/check.h"

#include "lib/alloc.h"
#include "session/limits.h"

static int check_sizes(const Pprof__Profile *message, const char *path, struct error *err)
{
	if ((message->run ? message->run->n_events : message->n_columns) > MAX_EVENTS)
		return error__set(err, -E2BIG, "%s: it has more than %d events", path, MAX_EVENTS);
	for (size_t i = 0; i < message->n_strings; i++)
		if (strlen(message->strings[i]) > MAX_NAME_SIZE)
			return error__set(err, -E2BIG, "%s: string %zu is longer than %d bytes",
					  path, i, MAX_NAME_SIZE);
	for (size_t i = 0; i < message->n_locations; i++)
		if (message->locations[i]->n_lines > MAX_INLINE_DEPTH)
			return error__set(err, -E2BIG,
					  "%s: location %zu has more than %d inlined functions",
					  path, i + 1, MAX_INLINE_DEPTH);
	for (size_t i = 0; i < message->n_samples; i++)
		if (message->samples[i]->n_location_ids > MAX_STACK_DEPTH)
			return error__set(err, -E2BIG, "%s: sample %zu has more than %d frames",
					  path, i + 1, MAX_STACK_DEPTH);
	return 0;
}

static int check_values(const Pprof__Profile *message, const char *path, struct error *err)
{
	AUTO_FREE int64_t *totals = xcalloc(message->n_columns, sizeof(*totals));

	for (size_t i = 0; i < message->n_samples; i++) {
		const Pprof__Sample *sample = message->samples[i];

		if (sample->n_values != message->n_columns)
			return error__set(err, -EBADMSG,
					  "%s: sample %zu has %zu values for %zu sample types",
					  path, i + 1, sample->n_values, message->n_columns);
		for (size_t j = 0; j < sample->n_values; j++) {
			/* Of another tool's profile, only that sample type is left out. */
			if (sample->values[j] < 0 && !message->run)
				continue;
			if (sample->values[j] < 0)
				return error__set(err, -ERANGE, "%s: sample %zu is negative", path,
						  i + 1);
			if (__builtin_add_overflow(totals[j], sample->values[j], &totals[j]))
				return error__set(err, -ERANGE,
						  "%s: its values add up to more than 2^63", path);
		}
	}
	return 0;
}

static int check_recorded_periods(const Pprof__Profile *message, const char *path,
				  struct error *err)
{
	int64_t total = 0;

	for (size_t i = 0; message->run && i < message->n_samples; i++)
		if (__builtin_add_overflow(total, message->samples[i]->recorded_period, &total))
			return error__set(err, -ERANGE, "%s: its periods add up to more than 2^63",
					  path);
	return 0;
}

int pprof__check(const Pprof__Profile *message, const char *path, struct error *err)
{
	if (message->run && message->run->version > PPROF_VERSION)
		return error__set(
			err, -ENOTSUP,
			"%s: a newer perfdelta wrote it, in version %u of the format; upgrade",
			path, message->run->version);

	int failure = check_sizes(message, path, err) ?: check_values(message, path, err);

	return failure ?: check_recorded_periods(message, path, err);
}
