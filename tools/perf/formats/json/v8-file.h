/* SPDX-License-Identifier: GPL-2.0 */
/* What a .cpuprofile holds, in either layout: a call tree, and the node of each sample. */
#pragma once

#include "formats/json/frames.h"

#define NO_NODE UINT32_MAX

struct v8_node {
	struct json_frame frame;
	uint32_t script; /* The text of its script's id, among the profile's strings. */
	uint32_t parent; /* An index in `nodes`, or NO_NODE. */
	uint32_t hit_count;
	uint32_t first_ticks, nr_ticks; /* In `ticks`. */
};

/* How many of a node's own samples were at one line. */
struct v8_ticks {
	uint32_t line, count;
};

struct v8_file {
	VECTOR(struct v8_node) nodes;
	VECTOR(struct v8_ticks) ticks;
	VECTOR(uint32_t) samples; /* Indexes in `nodes`. */
	VECTOR(double) times; /* Of each sample, in microseconds, in any order. May be empty. */
	double duration; /* In microseconds; 0 if it is not known. */
	bool omits_idle; /* No samples were taken while the program waited. */
};

/* Names go to the strings of @builder. Call v8_file__exit() whatever this returns. */
int v8_file__parse(struct v8_file *file, struct builder *builder, struct load_job *job,
		   struct error *err);
/* Fails because of @fault in the job's input. */
int v8_file__refuse(const struct load_job *job, const char *fault, struct error *err);
void v8_file__exit(struct v8_file *file);
