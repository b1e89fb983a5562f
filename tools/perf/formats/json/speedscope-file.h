/* SPDX-License-Identifier: GPL-2.0 */
/* What a speedscope file holds, with the samples or events of each profile summed by stack. */
#pragma once

#include "formats/json/frames.h"

enum speedscope_quantity { OF_TIME, OF_BYTES, OF_COUNTS, NR_QUANTITIES };

/* One of the file's "profiles", which nearly always stands for a thread. */
struct speedscope_thread {
	uint32_t name; /* An id in the builder's strings. */
	enum speedscope_quantity quantity;
	bool is_evented;
};

struct speedscope_sum {
	struct speedscope_sum_key {
		uint32_t thread, stack;
	} key;
	double weight; /* Time is in nanoseconds. */
	double samples, squares; /* As in struct cost. */
};

struct speedscope_file {
	VECTOR(struct json_frame) frames;
	VECTOR(struct speedscope_thread) threads;
	struct pool stacks; /* Arrays of indexes in `frames`, unchecked, the outermost first. */
	HASHMAP(struct speedscope_sum) sums;
	bool has_fractions; /* Among the weights that are not times. */
	bool has_single_count; /* A weight without a unit is 1. */
};

/* Names go to the strings of @builder. Call speedscope_file__exit() whatever this returns. */
int speedscope_file__parse(struct speedscope_file *file, struct builder *builder,
			   struct load_job *job, struct error *err);
/* Fails because of @fault in the job's input. */
int speedscope_file__refuse(const struct load_job *job, const char *fault, struct error *err);
void speedscope_file__exit(struct speedscope_file *file);
