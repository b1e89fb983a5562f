/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <sys/types.h>
#include <time.h>

#include "session/appendix/stored-maps.h"
#include "session/appendix/stored-turns.h"

/* Where and when a recording was made. A string that it does not give is NULL. */
struct perf_env {
	char *hostname, *os_release, *arch;
	char *perf_version, *command_line, *cpu_description, *cpu_id;
	uint32_t nr_cpus_available, nr_cpus_online;
	uint64_t memory_kb;
	struct timespec written; /* When the file was last written; 0 for a pipe. */
	struct timespec created; /* 0 also where the file system does not say. */
	uid_t owner; /* Of the file. */
	struct stored_maps jit_maps;
	struct stored_turns turns;
	uint64_t first_sample_time, last_sample_time; /* Both 0 if the header does not say. */
	/* One moment, in nanoseconds since 1970 and on the samples' clock. Only -k records it. */
	uint64_t reference_date, reference_time;
};
