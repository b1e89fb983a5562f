/* SPDX-License-Identifier: GPL-2.0 */
/* What to load, and what the reader of any format is given. */
#pragma once

#include <stdio.h>

#include "lib/lines.h"
#include "lib/window.h"
#include "profile/profile.h"
#include "samples/sample-filter.h"
#include "symbol/dso.h"

struct load_input {
	const char *path; /* "-" is standard input. */
	int fd; /* Unless it is 0, the file itself, which the path then only names. */
	struct sample_filter filter;
	struct symbol_opts symbols;
};

/* How many counts end a line of folded stacks. */
enum counts { ANY_COUNTS, ONE_COUNT, TWO_COUNTS };

struct load_opts {
	unsigned int needs; /* enum profile_need */
	struct strlist fields; /* Borrowed; see field_reader__new(). */
	const char *event; /* If set, the samples of other events are dropped. */
	enum counts counts;
	bool alone; /* The user gave no other input, so two numbers on each line are two sides. */
	bool both_sides; /* Such an input gives two profiles, and not just the second. */
	bool without_guests; /* Drop the samples of virtual machines, as perf does. */
	bool force; /* Read files that belong to someone else. */
	unsigned int nr_threads; /* 0 for one per processor. */
	FILE *dump; /* If set, gets a line for each record, one input after another. */
	/* Bytes read of all inputs; @total is 0 if one is a pipe. From any thread, one at a time.
	 */
	void (*progress)(uint64_t done, uint64_t total, void *context);
	/*
	 * Called about once a second, on its loading thread, while an input is a perf.data pipe
	 * that is still open. It gets a profile of all that has come so far, to keep, or NULL if
	 * nothing is new. If it returns false, the input ends there.
	 */
	bool (*snapshot)(size_t input, struct profile *profile, void *context);
	void *progress_context; /* For both callbacks. */
};

/* What a load fails with if one of load_opts.fields is in no event of an input. */
#define UNKNOWN_FIELD (-ENOKEY)

/* Whether --event keeps the event that is called @name and counts @counts. */
bool load_opts__want_event(const struct load_opts *opts, const char *name, const char *counts);
/* Fails because the input at @path has the events @present, and not the @wanted one. */
int error__no_event(struct error *err, const char *path, const char *wanted,
		    const struct strlist *present);

/* Fails because the input at @path has none of our formats, and lists them. */
int error__unknown_format(struct error *err, const char *path);

/* The loading of one input. Set the first group of members, and leave the rest zero. */
struct load_job {
	const struct load_input *input;
	const struct load_opts *opts;
	struct dsos *dsos;
	size_t index; /* Of the input. */
	void (*report)(struct load_job *job, uint64_t bytes_done); /* Optional. */
	unsigned int nr_threads; /* Its share of opts->nr_threads. 0 is taken as 1. */

	const struct input_format *format;
	struct window window; /* Unzipped unless it is pprof; seekable unless it is perf.data. */
	uint64_t stored_size; /* Of a seekable input, before it was unzipped. */
	struct profiles profiles; /* What the reader has found. */
	bool applied_times; /* The reader has dropped the samples that --time does not admit. */
};

/* A new, empty profile at the end of job->profiles. */
struct profile *load_job__add_profile(struct load_job *job);
/* Opens the input as text, at its first line. */
int load_job__open_lines(const struct load_job *job, struct lines *lines, struct error *err);
void load_job__exit(struct load_job *job);

/* A reader calls this now and then with the bytes of the input that it has read. */
static inline void load_job__report(struct load_job *job, uint64_t bytes_done)
{
	if (job->report)
		job->report(job, bytes_done);
}
