/* SPDX-License-Identifier: GPL-2.0 */
/* A sample_filter at work on a recording. */
#pragma once

#include "samples/sample-filter.h"
#include "session/session.h"

/* To be called before a session takes over @window. */
int sample_filter__prepare_input(const struct sample_filter *filter, struct window *window,
				 struct error *err);
/* Adds the filter's times to @times, with its slices worked out. */
int sample_filter__find_times(const struct sample_filter *filter, struct session *session,
			      struct ranges *times, struct error *err);
/* A filter on a field that was not recorded would quietly keep everything or nothing. */
int sample_filter__check(const struct sample_filter *filter, const struct evlist *evlist,
			 const char *path, struct error *err);
/* Unless there were no samples to keep. */
void warn_that_none_is_kept(const char *path, uint64_t nr_samples, struct strlist *warnings);

/* Whether --time and --cpu keep what happened then and there. */
static inline bool sample_filter__admits_place(const struct sample_filter *filter,
					       const struct ranges *times, uint64_t time,
					       int32_t cpu)
{
	return ranges__admit(times, time) && ranges__admit(&filter->cpus, (uint32_t)cpu);
}

static inline bool sample_filter__admits(const struct sample_filter *filter,
					 const struct ranges *times, const struct sample *sample)
{
	return sample_filter__admits_place(filter, times, sample->time, sample->cpu) &&
	       ranges__admit(&filter->pids, (uint32_t)sample->pid) &&
	       ranges__admit(&filter->tids, (uint32_t)sample->tid);
}

static inline bool sample__is_of_guest(const struct sample *sample)
{
	return sample->cpumode == PERF_RECORD_MISC_GUEST_KERNEL ||
	       sample->cpumode == PERF_RECORD_MISC_GUEST_USER;
}
