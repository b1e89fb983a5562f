/* SPDX-License-Identifier: GPL-2.0 */
/* What a recording says about itself: in a file's header and features, or in a pipe's records. */
#pragma once

#include "lib/pool.h"
#include "lib/window.h"
#include "session/build-id.h"
#include "session/env.h"
#include "session/evlist.h"

struct recorded_file {
	uint32_t key; /* Its path's id. */
	struct build_id build_id;
	bool in_kernel;
	bool is_repeated, is_ambiguous; /* The path is listed again; and with another build-id. */
};

/* The build-ids that perf took of the files with samples, when the recording ended. */
struct build_ids {
	struct pool paths;
	HASHMAP(struct recorded_file) files;
};

struct perf_header {
	bool swap;
	bool pipe; /* The streaming form, wherever it is stored. */
	bool directory; /* More records are in data.N beside it. */
	bool unfinished; /* perf record never came back to write the data size and the features. */
	bool cut_short; /* Features are missing from the end. */
	bool bad_tracing; /* Its tracepoint formats are damaged. */
	uint64_t data_start, data_end; /* The end is UINT64_MAX if it is not known. */
	struct evlist evlist;
	struct perf_env env;
	struct build_ids build_ids;
	struct tep_handle *tracing; /* NULL if it has no tracepoint formats. */
};

void perf_header__exit(struct perf_header *header);

/* The format of the event at @index; NULL unless it is a tracepoint whose format was recorded. */
struct tep_event *perf_header__format(const struct perf_header *header, uint32_t index);
