/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel has two events for a thread's time on a processor, and perf falls back to either. */
#pragma once

#include <string.h>

/* For one of them, as profile_event.counts spells it, the other. NULL for any other event. */
static inline const char *other_cpu_clock(const char *counts)
{
	if (!strcmp(counts, "cpu-clock"))
		return "task-clock";
	return strcmp(counts, "task-clock") ? NULL : "cpu-clock";
}
