/* SPDX-License-Identifier: GPL-2.0 */
/* One recording being read. */
#pragma once

#include <stdio.h>

#include "lib/strlist.h"
#include "session/coverage/losses.h"
#include "session/coverage/throttles.h"
#include "session/header.h"
#include "session/tool.h"

struct session;

/* What the records so far say about the samples that are not there. */
struct session_gaps {
	struct losses losses;
	struct throttles throttles;
	struct cadence cadence;
};

struct session_opts {
	const struct perf_tool *tool;
	uint64_t parts; /* The fields of struct sample_parts to decode, as PERF_SAMPLE_* bits. */
	uint64_t switch_parts; /* More of them for EVSEL_SWITCH, if there are switch records. */
	bool in_order; /* Sort the samples by time. Without rounds, all of them wait for the end. */
	unsigned int nr_threads; /* For the files of a directory. 0 is taken as 1. */
	FILE *dump; /* If set, gets a line for each record. */
};

/*
 * Takes over @input, a file, pipe or --threads directory of which nothing has been consumed, and
 * reads its header. Borrows what @opts points to. NULL on failure.
 */
struct session *session__new(struct window *input, const struct session_opts *opts,
			     struct error *err);
void session__delete(struct session *session); /* Accepts NULL. */
DEFINE_SCOPED(session)

/* For a pipe, it fills up as the records are read. */
const struct perf_header *session__header(const struct session *session);

/* Reads on for a short while. Returns 1 if there is more, and 0 once all has been passed on. */
int session__step(struct session *session, struct error *err);
/* Whether the input is a pipe that its writer may still be filling. */
bool session__is_live(const struct session *session);
/* Waits up to @milliseconds for the next step to have something to read. */
bool session__wait(const struct session *session, int milliseconds);
/* Passes on the samples that wait for the side band, at a small risk of naming a few too early. */
void session__flush(struct session *session);
uint64_t session__bytes_done(const struct session *session);

/* The times of the first and last sample. The input must be seekable, as it may be read twice. */
int session__sample_times(struct session *session, uint64_t *first, uint64_t *last,
			  struct error *err);

const struct session_gaps *session__gaps(const struct session *session);
const struct counters *session__counters(const struct session *session);

/* These are for after the last step. */
bool session__is_complete(const struct session *session);
uint64_t session__nr_lost(const struct session *session);
/* @nr_samples have come, against which it weighs those that were lost. */
void session__add_warnings(const struct session *session, uint64_t nr_samples,
			   struct strlist *warnings);
