// SPDX-License-Identifier: GPL-2.0
#include "profile/format.h"

#include "profile/from-folded.h"
#include "profile/from-perf.h"
#include "session/header.h"

/* Enough to be past the start of a pprof profile that looks like text. */
enum { TELLING_SIZE = 4096 };

/* An empty input, or one that ends within the magic, is perf.data's to complain of. */
static bool window__holds_recording(const struct window *window)
{
	size_t size = window__available(window);

	return is_perf_magic(window__data(window), size) ||
	       (size < PERF_MAGIC_SIZE && !memcmp(window__data(window), "PERFILE2", size));
}

/* A filter on what an input does not have would quietly keep everything or nothing. */
static int profile__check_request(const struct profile *profile, const struct load_job *job,
				  struct error *err)
{
	const struct sample_filter *filter = &job->input->filter;
	const char *option = NULL;

	if (job->opts->fields.len)
		return error__set(err, UNKNOWN_FIELD,
				  "unknown sort key '%s': %s has no tracepoint fields",
				  job->opts->fields.items[0], profile->path);
	if (filter->times.len || filter->slices.len)
		option = "--time";
	else if (filter->cpus.len && (profile->lacks & NEED_CPU))
		option = "--cpu";
	else if ((filter->pids.len || filter->tids.len) && (profile->lacks & NEED_THREAD))
		option = "--pid or --tid";
	if (!option)
		return 0;
	return error__set(
		err, -EINVAL,
		"%s: its samples lack what %s needs; use the recording that it was made from",
		profile->path, option);
}

int profile__read(struct profile *profile, struct window *window, struct load_job *job,
		  struct error *err)
{
	bool is_folder = S_ISDIR(window->stat.st_mode);
	int failure = is_folder ? 0 : window__fill(window, PERF_MAGIC_SIZE, err);

	if (failure)
		return failure;
	if (is_folder || window__holds_recording(window))
		return profile__from_perf(profile, window, job, err);
	return profile__from_folded(profile, window, job, err) ?:
		       profile__check_request(profile, job, err);
}

bool is_recording(const char *path)
{
	CLEANUP(window__exit) struct window window = { 0 };
	struct error ignored;
	struct stat st;

	if (!strcmp(path, "-"))
		return false;
	if (stat(path, &st) || S_ISDIR(st.st_mode))
		return true;
	return S_ISREG(st.st_mode) && !window__open(&window, path, &ignored) &&
	       !window__fill(&window, PERF_MAGIC_SIZE, &ignored) &&
	       window__holds_recording(&window);
}
