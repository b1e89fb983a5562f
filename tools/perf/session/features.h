/* SPDX-License-Identifier: GPL-2.0 */
/* The optional sections of a header. */
#pragma once

#include "session/header.h"

enum {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OS_RELEASE = 4,
	FEATURE_VERSION = 5,
	FEATURE_ARCH = 6,
	FEATURE_NR_CPUS = 7,
	FEATURE_CPU_DESC = 8,
	FEATURE_CPU_ID = 9,
	FEATURE_TOTAL_MEMORY = 10,
	FEATURE_COMMAND_LINE = 11,
	FEATURE_EVENT_DESC = 12,
	FEATURE_PMU_MAPPINGS = 16,
	FEATURE_GROUP_DESC = 17,
	FEATURE_SAMPLE_TIME = 21,
	FEATURE_DIR_FORMAT = 24,
	FEATURE_CLOCK_DATA = 29,
	NR_FEATURES = 256,
};

bool feature__is_used(uint64_t feature);
/* Takes in a feature's section, unless we have no use for it. @path and @offset are for errors. */
int feature__parse(struct perf_header *header, uint64_t feature, struct cursor section,
		   const char *path, uint64_t offset, struct error *err);
/* Takes in the body of one build-id entry. False if it is too short. */
bool build_ids__add(struct build_ids *ids, const struct record *entry);
