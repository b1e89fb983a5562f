// SPDX-License-Identifier: GPL-2.0
#include "session/header.h"

#include <limits.h>

#include "session/trace/tracing.h"

void perf_header__exit(struct perf_header *header)
{
	evlist__exit(&header->evlist);
	if (header->tracing)
		tep_free(header->tracing);
	free(header->env.hostname);
	free(header->env.os_release);
	free(header->env.arch);
	free(header->env.perf_version);
	free(header->env.command_line);
	free(header->env.cpu_description);
	free(header->env.cpu_id);
	stored_maps__exit(&header->env.jit_maps);
	stored_turns__exit(&header->env.turns);
	pool__exit(&header->build_ids.paths);
	hashmap__exit(&header->build_ids.files);
}

struct tep_event *perf_header__format(const struct perf_header *header, uint32_t index)
{
	const struct event_attr *attr = &header->evlist.evsels.items[index].attr;

	if (!header->tracing || attr->type != PERF_TYPE_TRACEPOINT || attr->config > INT_MAX)
		return NULL;
	return tep_find_event(header->tracing, (int)attr->config);
}
