// SPDX-License-Identifier: GPL-2.0
#include "samples/session-filter.h"

#include <inttypes.h>

#include "session/event-name.h"

int sample_filter__prepare_input(const struct sample_filter *filter, struct window *window,
				 struct error *err)
{
	/* Slices are of the whole, so the whole must be there first. */
	if (filter->slices.len && !S_ISDIR(window->stat.st_mode))
		return window__make_seekable(window, UINT64_MAX, err);
	return 0;
}

int sample_filter__find_times(const struct sample_filter *filter, struct session *session,
			      struct ranges *times, struct error *err)
{
	uint64_t first, last;

	vector__append(times, filter->times.items, filter->times.len);
	if (!filter->slices.len)
		return 0;

	int failure = session__sample_times(session, &first, &last, err);

	if (failure)
		return failure;
	vector__for_each(&filter->slices, slice)
		vector__push(times, time_slice__range(slice, first, last));
	return 0;
}

int sample_filter__check(const struct sample_filter *filter, const struct evlist *evlist,
			 const char *path, struct error *err)
{
	const struct {
		bool used;
		uint64_t field;
		const char *option, *remedy;
	} filters[] = {
		{ filter->times.len || filter->slices.len, PERF_SAMPLE_TIME, "--time", " with -T" },
		{ filter->cpus.len, PERF_SAMPLE_CPU, "--cpu", " with --sample-cpu" },
		{ filter->pids.len || filter->tids.len, PERF_SAMPLE_TID, "--pid or --tid", "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(filters); i++)
		vector__for_each(&evlist->evsels, evsel)
			if (filters[i].used && !evsel__is_dummy(evsel) &&
			    !(evsel->attr.sample_type & filters[i].field))
				return error__set(
					err, -EINVAL,
					"%s: its samples lack what %s needs; record again%s", path,
					filters[i].option, filters[i].remedy);
	return 0;
}

void warn_that_none_is_kept(const char *path, uint64_t nr_samples, struct strlist *warnings)
{
	if (nr_samples)
		strlist__printf(
			warnings,
			"%s: none of its %" PRIu64 " samples is kept. Check --time, --cpu, "
			"--pid and --tid; script and --match=exact also leave out the samples of "
			"guests",
			path, nr_samples);
}
