/* SPDX-License-Identifier: GPL-2.0 */
/* The records of `perf record --switch-events`: a thread left a processor, or got one. */
#pragma once

#include "session/evlist.h"

struct context_switch {
	uint64_t time;
	int32_t pid, tid, cpu;
	bool is_out;
	bool is_preempted; /* It left although it was ready to run. Linux tells that since 4.17. */
};

/* For SWITCH and SWITCH_CPU_WIDE. False if @record does not tell its thread and its time. */
bool context_switch__decode(struct context_switch *event, const struct record *record,
			    const struct evlist *evlist);
