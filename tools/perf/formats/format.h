/* SPDX-License-Identifier: GPL-2.0 */
/* The table of input formats, which are told apart by their content. */
#pragma once

#include "formats/job.h"

struct input_format {
	const char *name;
	/* Whether an input has this format. @window shows up to WINDOW_SIZE of its first bytes. */
	bool (*probe)(const struct window *window);
	/* Reads job->window, and adds one profile or more to job->profiles. */
	int (*read)(struct load_job *job, struct error *err);
};

/* Opens the input and finds its format, but consumes nothing. */
int load_job__open(struct load_job *job, struct error *err);
/* Whether the open input is perf.data, which a sample_stream can read. */
bool load_job__is_recording(const struct load_job *job);
/* Reads the open input into job->profiles. */
int load_job__read(struct load_job *job, struct error *err);

/* Whether @path is perf.data, as far as that can be told without consuming any of it. */
bool is_recording(const char *path);
