// SPDX-License-Identifier: GPL-2.0
#include "session/context-switch.h"

/* The body of SWITCH_CPU_WIDE names the other thread, which has a record of its own. */
bool context_switch__decode(struct context_switch *event, const struct record *record,
			    const struct evlist *evlist)
{
	if (!evlist__is_timed(evlist))
		return false;

	const struct trailer_layout *trailer = &evlist__trailer_evsel(evlist, record)->trailer;
	unsigned int size = record->size - RECORD_HEADER_SIZE;
	const uint8_t *end = record->body + size;

	if (size < trailer->size || trailer->tid == FIELD_ABSENT || trailer->time == FIELD_ABSENT)
		return false;
	*event = (struct context_switch){
		.time = load_u64(end - trailer->time, record->swap),
		.pid = (int32_t)load_u32(end - trailer->tid, record->swap),
		.tid = (int32_t)load_u32(end - trailer->tid + sizeof(uint32_t), record->swap),
		.cpu = -1,
		.is_out = record->misc & PERF_RECORD_MISC_SWITCH_OUT,
		.is_preempted = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT,
	};
	if (trailer->cpu != FIELD_ABSENT)
		event->cpu = (int32_t)load_u32(end - trailer->cpu, record->swap);
	return true;
}
