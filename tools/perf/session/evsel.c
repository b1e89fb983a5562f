// SPDX-License-Identifier: GPL-2.0
#include "session/evsel.h"

#include "lib/alloc.h"
#include "lib/macros.h"

/* A big-endian compiler fills a word of bit fields from the top. */
static uint64_t flags_from_big_endian(uint64_t word)
{
	uint64_t flags = 0;

	for (int bit = 0; bit < 64; bit++)
		flags |= (word >> (63 - bit) & 1) << bit;
	/* That also turned round the one field that is two bits wide. */
	if ((flags & ATTR_PRECISE) && (flags & ATTR_PRECISE) != ATTR_PRECISE)
		flags ^= ATTR_PRECISE;
	return flags;
}

void event_attr__parse(struct event_attr *attr, struct cursor bytes)
{
	memset(attr->bytes, 0, sizeof(attr->bytes));
	if (bytes.size)
		memcpy(attr->bytes, bytes.data, min(bytes.size, sizeof(attr->bytes)));
	attr->type = cursor__u32(&bytes);
	attr->size = cursor__u32(&bytes) ?: ATTR_MIN_SIZE;
	attr->config = cursor__u64(&bytes);
	attr->sample_period = cursor__u64(&bytes);
	attr->sample_type = cursor__u64(&bytes);
	attr->read_format = cursor__u64(&bytes);
	attr->flags = cursor__u64(&bytes);
	cursor__u64(&bytes); /* wakeup_events and bp_type */
	attr->config1 = cursor__u64(&bytes);
	attr->config2 = cursor__u64(&bytes);
	attr->branch_sample_type = cursor__u64(&bytes);
	attr->sample_regs_user = cursor__u64(&bytes);
	cursor__bytes(&bytes, 20); /* From sample_stack_user to aux_watermark */
	attr->sample_max_stack = cursor__u16(&bytes);
	if (is_big_endian(bytes.swap))
		attr->flags = flags_from_big_endian(attr->flags);
}

/* Gives the next eight bytes to @field, if the event has it. */
static int lay_out_field(const struct event_attr *attr, uint64_t field, unsigned int *size)
{
	if (!(attr->sample_type & field))
		return FIELD_ABSENT;
	*size += sizeof(uint64_t);
	return (int)(*size - sizeof(uint64_t));
}

static void sample_layout__init(struct sample_layout *layout, const struct event_attr *attr)
{
	unsigned int *size = &layout->fixed_size;
	int identifier = lay_out_field(attr, PERF_SAMPLE_IDENTIFIER, size);

	layout->ip = lay_out_field(attr, PERF_SAMPLE_IP, size);
	layout->tid = lay_out_field(attr, PERF_SAMPLE_TID, size);
	layout->time = lay_out_field(attr, PERF_SAMPLE_TIME, size);
	layout->addr = lay_out_field(attr, PERF_SAMPLE_ADDR, size);
	layout->id = lay_out_field(attr, PERF_SAMPLE_ID, size);
	lay_out_field(attr, PERF_SAMPLE_STREAM_ID, size);
	layout->cpu = lay_out_field(attr, PERF_SAMPLE_CPU, size);
	layout->period = lay_out_field(attr, PERF_SAMPLE_PERIOD, size);
	if (identifier != FIELD_ABSENT)
		layout->id = identifier;
}

static void trailer_layout__init(struct trailer_layout *trailer, const struct event_attr *attr)
{
	unsigned int *size = &trailer->size;

	*trailer = (struct trailer_layout){
		.id = FIELD_ABSENT, .tid = FIELD_ABSENT, .time = FIELD_ABSENT, .cpu = FIELD_ABSENT
	};
	if (!(attr->flags & ATTR_SAMPLE_ID_ALL))
		return;

	/* From the last field to the first. */
	if (lay_out_field(attr, PERF_SAMPLE_IDENTIFIER, size) != FIELD_ABSENT)
		trailer->id = (int)*size;
	if (lay_out_field(attr, PERF_SAMPLE_CPU, size) != FIELD_ABSENT)
		trailer->cpu = (int)*size;
	lay_out_field(attr, PERF_SAMPLE_STREAM_ID, size);
	if (lay_out_field(attr, PERF_SAMPLE_ID, size) != FIELD_ABSENT &&
	    trailer->id == FIELD_ABSENT)
		trailer->id = (int)*size;
	if (lay_out_field(attr, PERF_SAMPLE_TIME, size) != FIELD_ABSENT)
		trailer->time = (int)*size;
	if (lay_out_field(attr, PERF_SAMPLE_TID, size) != FIELD_ABSENT)
		trailer->tid = (int)*size;
}

static enum evsel_kind evsel__kind(const struct evsel *evsel)
{
	const struct event_attr *attr = &evsel->attr;
	const char *name = evsel->name ?: "";
	uint32_t generic = attr->config; /* The upper half may name a kind of core. */

	if (attr->type == PERF_TYPE_HARDWARE &&
	    (generic == PERF_COUNT_HW_CPU_CYCLES || generic == PERF_COUNT_HW_REF_CPU_CYCLES))
		return EVSEL_CPU_TIME;
	if (attr->type == PERF_TYPE_TRACEPOINT && starts_with(name, "sched:sched_switch"))
		return EVSEL_SWITCH;
	if (attr->type != PERF_TYPE_SOFTWARE)
		return EVSEL_OTHER;
	if (attr->config <= PERF_COUNT_SW_TASK_CLOCK)
		return EVSEL_CPU_TIME;
	if (attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES)
		return EVSEL_SWITCH;
	if (attr->config == PERF_COUNT_SW_BPF_OUTPUT && starts_with(name, "offcpu-time"))
		return EVSEL_OFF_CPU;
	return EVSEL_OTHER;
}

void evsel__init(struct evsel *evsel, const struct event_attr *attr, uint32_t index)
{
	*evsel = (struct evsel){ .attr = *attr, .index = index, .leader = index };
	sample_layout__init(&evsel->layout, attr);
	trailer_layout__init(&evsel->trailer, attr);
	evsel->kind = evsel__kind(evsel);
}

void evsel__set_name(struct evsel *evsel, const char *name)
{
	free(evsel->name);
	evsel->name = *name ? xstrdup(name) : NULL;
	evsel->kind = evsel__kind(evsel);
}
