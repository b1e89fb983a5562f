/* SPDX-License-Identifier: GPL-2.0 */
/* What an event is called, what it counts and in which unit. */
#pragma once

#include "session/header.h"

/* The stored name, or else one built from the attr, such as cycles:HG. The caller frees it. */
char *evsel__name(const struct evsel *evsel, const struct perf_header *header);
/*
 * Text that is equal for events that count the same thing, whatever their spelling, modifiers and
 * the numbers that their kernels gave to PMUs and tracepoints. The caller frees it.
 */
char *evsel__counts(const struct evsel *evsel, const struct perf_header *header);
/* On a hybrid processor, the kind of core that it counts on, such as cpu_atom; else "". To be
 * freed. */
char *evsel__core_kind(const struct evsel *evsel, const struct perf_header *header);
const char *evsel__unit(const struct evsel *evsel);
bool evsel__is_clock(const struct evsel *evsel); /* cpu-clock or task-clock. */
bool evsel__is_dummy(const struct evsel *evsel);
