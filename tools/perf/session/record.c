// SPDX-License-Identifier: GPL-2.0
#include "session/record.h"

/* clang-format off */
static const char *const kernel_types[] = {
	"UNKNOWN", "MMAP", "LOST", "COMM", "EXIT", "THROTTLE", "UNTHROTTLE", "FORK", "READ", "SAMPLE",
	"MMAP2", "AUX", "ITRACE_START", "LOST_SAMPLES", "SWITCH", "SWITCH_CPU_WIDE", "NAMESPACES",
	"KSYMBOL", "BPF_EVENT", "CGROUP", "TEXT_POKE", "AUX_OUTPUT_HW_ID", "CALLCHAIN_DEFERRED",
};

static const char *const user_types[] = {
	"ATTR", "EVENT_TYPE", "TRACING_DATA", "BUILD_ID", "FINISHED_ROUND", "ID_INDEX",
	"AUXTRACE_INFO", "AUXTRACE", "AUXTRACE_ERROR", "THREAD_MAP", "CPU_MAP", "STAT_CONFIG", "STAT",
	"STAT_ROUND", "EVENT_UPDATE", "TIME_CONV", "FEATURE", "COMPRESSED", "FINISHED_INIT",
	"COMPRESSED2",
};
/* clang-format on */

const char *record__name(const struct record *record)
{
	if (record->type < ARRAY_SIZE(kernel_types))
		return kernel_types[record->type];
	if (record->type - RECORD_FIRST_USER_TYPE < ARRAY_SIZE(user_types))
		return user_types[record->type - RECORD_FIRST_USER_TYPE];
	return "UNKNOWN";
}
