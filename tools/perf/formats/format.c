// SPDX-License-Identifier: GPL-2.0
#include "formats/format.h"

#include <ctype.h>
#include <unistd.h>

#include "formats/bpftrace/read.h"
#include "formats/callgrind/read.h"
#include "formats/folded/read.h"
#include "formats/json/read.h"
#include "formats/perf-script/read.h"
#include "formats/perf/read.h"
#include "formats/pprof/read.h"
#include "formats/refusals.h"
#include "lib/gunzip.h"
#include "lib/text.h"
#include "profile/cpu-time.h"
#include "session/limits.h"
#include "session/read-header.h"

/* Enough to be past the start of a pprof profile that looks like text. */
enum { PROBE_SIZE = 4096 };

/* An input that is empty, or ends within the magic, gets the perf.data reader's error. */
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
	if ((filter->times.len || filter->slices.len) && !job->applied_times)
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
	size_t size = min(window__available(window), (size_t)PROBE_SIZE);

	/* UTF-16 is refused as text, with a message that says so. */
	if (size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)))
		return true;
	for (size_t i = 0; i < size; i++)
		if (bytes[i] < '\t')
			return !memchr(bytes, '\0', size) && starts_with_stack(bytes, size);
	return true;
}

/* The first whose probe accepts an input reads it. pprof has no magic, so it gets what is left. */
static const struct input_format formats[] = {
	{ "perf.data", window__holds_recording, perf_data__read },
	{ "refused", refused_format__probe, refused_format__refuse },
	{ "JSON", json_profile__probe, json_profile__read },
	{ "callgrind", callgrind__probe, callgrind__read },
	{ "bpftrace", bpftrace__probe, bpftrace__read },
	{ "perf script", perf_script__probe, perf_script__read },
	{ "folded stacks", window__holds_text, folded__read },
	{ "pprof", NULL, pprof__read },
};

/* A recording names files for us to open, so by default it must be the user's own, or root's. */
static int check_owner(const struct window *window, struct error *err)
{
	uid_t owner = window->stat.st_uid;

	if (!owner || owner == geteuid() || !strcmp(window->path, "-"))
		return 0;
	return error__set(err, -EPERM, "%s: it belongs to neither you nor root; -f reads it anyway",
			  window->path);
}

static const struct input_format *window__format(const struct window *window)
{
	const struct input_format *format = formats;

	while (format->probe && !format->probe(window))
		format++;
	return format;
}

/* pprof's reader unzips as it goes. The others read an unzipped copy. */
static int load_job__unzip(struct load_job *job, struct error *err)
{
	SCOPED(gunzip) gunzip = gunzip__new(&job->window);
	struct window head = job->window;
	struct bytes bytes = { 0 };
	int size;

	do
		size = gunzip__read(gunzip, &bytes, err);
	while (size > 0 && bytes.len < WINDOW_SIZE);
	head.buffer = bytes.items;
	head.len = min(bytes.len, (size_t)WINDOW_SIZE);
	head.stat.st_size = (off_t)bytes.len;
	job->format = window__format(&head);
	vector__exit(&bytes);
	if (size < 0 || job->format->read == pprof__read)
		return min(size, 0);
	return window__gunzip(&job->window, MAX_PROFILE_SIZE, err) ?:
		       window__fill(&job->window, WINDOW_SIZE, err);
}

/* Drains a pipe and unzips, where the input cannot be read as it comes. */
static int load_job__prepare_window(struct load_job *job, struct error *err)
{
	struct window *window = &job->window;

	if (window__fill(window, PERF_MAGIC_SIZE, err))
		return -EIO;
	/* A percent slice of --time needs the time of the last sample first. */
	if (window__holds_recording(window))
		return job->input->filter.slices.len ?
			       window__make_seekable(window, UINT64_MAX, err) :
			       0;
	/* A device such as /dev/zero would never be drained. */
	if (S_ISCHR(window->stat.st_mode) || S_ISBLK(window->stat.st_mode))
		return error__set(err, -EBADMSG, "%s: it is a device, and not a perf.data file",
				  job->input->path);

	int failure = window__make_seekable(window, MAX_PROFILE_SIZE, err);

	job->stored_size = window->stat.st_size;
	failure = failure ?: window__fill(window, WINDOW_SIZE, err);
	return !failure && window__is_gzipped(window) ? load_job__unzip(job, err) : failure;
}

int load_job__open(struct load_job *job, struct error *err)
{
	const struct load_input *input = job->input;
	struct window *window = &job->window;
	int failure = symbol_opts__check(&input->symbols, err);

	if (!failure && input->fd)
		failure = window__open_fd(window, input->path, input->fd, err);
	else if (!failure)
		failure = window__open(window, input->path, err);
	if (!failure && !job->opts->force)
		failure = check_owner(window, err);
	if (failure)
		return failure;
	if (job->opts->dump) {
		fputs("# ", job->opts->dump);
		text__fputs(input->path, job->opts->dump);
		fputc('\n', job->opts->dump);
	}
	job->format = formats;
	if (S_ISDIR(window->stat.st_mode))
		return 0;
	failure = load_job__prepare_window(job, err);
	/* What is still gzipped has been found to be pprof. */
	if (!failure && job->format->read != pprof__read)
		job->format = window__format(window);
	return failure;
}

bool load_job__is_recording(const struct load_job *job)
{
	return job->format->read == perf_data__read;
}

static bool profile__has_wanted_event(const struct profile *profile, const struct load_opts *opts)
{
	vector__for_each(&profile->events, event)
		if (load_opts__want_event(opts, profile__string(profile, event->name),
					  profile__string(profile, event->counts)))
			return true;
	return false;
}

/* The other events stay in the list, as dummies. */
static int profile__keep_event(struct profile *profile, const struct load_opts *given,
			       struct error *err)
{
	CLEANUP(strlist__exit) struct strlist others = { 0 };
	struct load_opts own_opts = *given, *opts = &own_opts;
	size_t kept = 0;

	if (!opts->event || !profile->events.len)
		return 0;
	if (!profile__has_wanted_event(profile, opts) && other_cpu_clock(opts->event))
		opts->event = other_cpu_clock(opts->event);
	vector__for_each(&profile->events, event) {
		const char *own = profile__string(profile, event->name);

		if (!load_opts__want_event(opts, own, profile__string(profile, event->counts))) {
			strlist__add(&others, own);
			event->dummy = true;
		}
	}
	if (others.len == profile->events.len)
		return error__no_event(err, profile->path, given->event, &others);
	vector__for_each(&profile->samples, sample)
		if (!profile->events.items[sample->key.event].dummy)
			profile->samples.items[kept++] = *sample;
	profile->samples.len = kept;
	return 0;
}

int load_job__read(struct load_job *job, struct error *err)
{
	int failure = job->format->read(job, err);

	load_job__report(job, job->stored_size);
	vector__for_each(&job->profiles, profile) {
		if (!failure && !load_job__is_recording(job))
			failure = profile__check_request(*profile, job, err);
		failure = failure ?: profile__keep_event(*profile, job->opts, err);
	}
	return failure;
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
