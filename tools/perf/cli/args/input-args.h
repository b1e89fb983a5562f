/* SPDX-License-Identifier: GPL-2.0 */
/* Which files to read, how, and which of their samples. */
#pragma once

#include "formats/load.h"
#include "lib/options.h"

/* Where perf record writes. It keeps the recording before as "perf.data.old". */
#define DEFAULT_INPUT "perf.data"

struct input_args {
	struct strlist paths;
	const int *fds; /* If set, the open files that the paths stand for. */
	VECTOR(size_t) side_starts; /* The first input after each --vs. */
	struct load_opts load;
	bool are_summed; /* They are loaded a few at a time, so there may be any number. */
	bool dump;
	const char *time;
	struct strlist cpus, pids, tids;
};

extern const struct option_group input_options;
extern const struct option_group side_options; /* --vs */

/* Without --vs, each input is a side. */
unsigned int input_args__side(const struct input_args *args, size_t index);
/* The sides of the first @count inputs, for the caller to free. */
unsigned int *input_args__sides(const struct input_args *args, size_t count);
size_t input_args__nr_sides(const struct input_args *args);

int input_args__check(const struct input_args *args, struct error *err);
/* Fills in the path and filter of input number @index. The caller exits the filter in any case. */
int input_args__describe(const struct input_args *args, size_t index, struct load_input *input,
			 struct error *err);
void input_args__exit(struct input_args *args);
