// SPDX-License-Identifier: GPL-2.0
#include "formats/format.h"

#include <ctype.h>

#include "formats/folded/read.h"
#include "formats/perf/read.h"
#include "formats/pprof/read.h"
#include "lib/gunzip.h"
#include "session/header.h"
#include "session/limits.h"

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

/* Whether the first line that is not blank ends in a blank and a number, as a folded stack does. */
static bool starts_with_stack(const uint8_t *bytes, size_t size)
{
	AUTO_FREE char *text = xstrndup((const char *)bytes, size);
	const char *line = text + strspn(text, " \t\r\n"), *end = line + strcspn(line, "\r\n");
	const char *count = end;

	while (count > line && isdigit((unsigned char)count[-1]))
		count--;
	return *end && count > line && count < end && isblank((unsigned char)count[-1]);
}

/* A pprof profile has a NUL for its empty string, and small numbers for tags. */
static bool window__holds_text(const struct window *window)
{
	const uint8_t *bytes = window__data(window);
	size_t size = min(window__available(window), (size_t)TELLING_SIZE);

	/* UTF-16 is refused as text, with a message that says so. */
	if (size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)))
		return true;
	for (size_t i = 0; i < size; i++)
		if (bytes[i] < '\t')
			return !memchr(bytes, '\0', size) && starts_with_stack(bytes, size);
	return true;
}

#define MAGIC(text)                    \
	{                              \
		text, sizeof(text) - 1 \
	}

/* The binary one starts with the words 0 and 3, of either size and byte order. */
static bool window__holds_legacy_profile(const struct window *window)
{
	static const struct {
		const char *bytes;
		size_t size;
	} magics[] = {
		MAGIC("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"),
		MAGIC("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\3"),
		MAGIC("\0\0\0\0\3\0\0\0"),
		MAGIC("\0\0\0\0\0\0\0\3"),
		MAGIC("heap profile: "),
		MAGIC("--- contention"),
		MAGIC("--- heapz"),
		MAGIC("--- threadz"),
	};

	for (size_t i = 0; i < ARRAY_SIZE(magics); i++)
		if (window__available(window) >= magics[i].size &&
		    !memcmp(window__data(window), magics[i].bytes, magics[i].size))
			return true;
	return false;
}

static int profile__read_recording(struct profile *profile, struct window *window,
				   struct load_job *job, struct error *err)
{
	if (job->opts->divert)
		return job->opts->divert(window, job->opts->progress_context, err);
	return profile__from_perf(profile, window, job, err);
}

/* All but a recording is read whole or twice, so a pipe is drained first. */
static int profile__read_other(struct profile *profile, struct window *window, struct load_job *job,
			       struct error *err)
{
	bool gzipped = window__is_gzipped(window);
	int failure = window__make_seekable(window, MAX_PROFILE_SIZE, err);
	uint64_t stored_size = window->stat.st_size;

	if (!failure && gzipped)
		failure = window__gunzip(window, MAX_PROFILE_SIZE, err);
	failure = failure ?: window__fill(window, TELLING_SIZE, err);
	if (failure)
		return failure;
	if (window__holds_recording(window))
		return profile__read_recording(profile, window, job, err);
	if (window__holds_legacy_profile(window))
		return error__set(
			err, -ENOTSUP,
			"%s: a legacy gperftools profile, which has no names; convert it with "
			"'pprof -proto PROGRAM %s >profile.pb.gz'",
			profile->path, profile->path);
	if (window__holds_text(window))
		failure = profile__from_folded(profile, window, job, err);
	else
		failure = profile__from_pprof(profile, window, stored_size, job, err);
	job->report(job, stored_size);
	return failure ?: profile__check_request(profile, job, err);
}

int profile__read(struct profile *profile, struct window *window, struct load_job *job,
		  struct error *err)
{
	bool is_folder = S_ISDIR(window->stat.st_mode);
	int failure = is_folder ? 0 : window__fill(window, PERF_MAGIC_SIZE, err);

	if (failure)
		return failure;
	if (is_folder || window__holds_recording(window))
		return profile__read_recording(profile, window, job, err);
	/* A device such as /dev/zero would never be drained. */
	if (S_ISCHR(window->stat.st_mode) || S_ISBLK(window->stat.st_mode))
		return error__set(err, -EBADMSG, "%s: a device, and not a perf.data file",
				  profile->path);
	return profile__read_other(profile, window, job, err);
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
