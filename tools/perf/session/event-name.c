// SPDX-License-Identifier: GPL-2.0
#include "session/event-name.h"

#include <inttypes.h>

#include "session/trace/tracing.h"

/* clang-format off */
static const char *const hardware_events[] = {
	"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses",
	"bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles",
};

static const char *const software_events[] = {
	"cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations",
	"minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy",
	"bpf-output", "cgroup-switches",
};

static const char *const caches[] = {
	"L1-dcache", "L1-icache", "LLC", "dTLB", "iTLB", "branch", "node",
};

static const char *const cache_accesses[][2] = {
	{ "loads", "load-misses" }, { "stores", "store-misses" }, { "prefetches", "prefetch-misses" },
};
/* clang-format on */

/* The name of an event that means the same on every machine; NULL for any other. */
static char *generic_name(const struct event_attr *attr)
{
	/* On hybrid processors, the upper half of a hardware event's config names the PMU. */
	uint32_t config = attr->config;
	uint8_t cache = config, access = config >> 8, result = config >> 16;

	if (attr->type == PERF_TYPE_HARDWARE && config < ARRAY_SIZE(hardware_events))
		return xstrdup(hardware_events[config]);
	if (attr->type == PERF_TYPE_SOFTWARE && attr->config < ARRAY_SIZE(software_events))
		return xstrdup(software_events[config]);
	if (attr->type == PERF_TYPE_HW_CACHE && cache < ARRAY_SIZE(caches) &&
	    access < ARRAY_SIZE(cache_accesses) && result < ARRAY_SIZE(cache_accesses[0]))
		return xasprintf("%s-%s", caches[cache], cache_accesses[access][result]);
	return NULL;
}

static char *numeric_name(const struct event_attr *attr, const struct evlist *evlist)
{
	const char *pmu = evlist__pmu_name(evlist, attr->type);

	if (attr->type == PERF_TYPE_RAW)
		return xasprintf("raw 0x%" PRIx64, attr->config);
	if (attr->type == PERF_TYPE_TRACEPOINT)
		return xasprintf("tracepoint %" PRIu64, attr->config);
	if (attr->type == PERF_TYPE_BREAKPOINT)
		return xasprintf("mem:0x%" PRIx64, attr->config1);
	if (pmu)
		return xasprintf("%s/config=0x%" PRIx64 "/", pmu, attr->config);
	return xasprintf("type %u config 0x%" PRIx64, attr->type, attr->config);
}

/* Appends the letters that would select the event's privilege levels and precision. */
static char *with_modifiers(const char *name, uint64_t flags)
{
	bool levels = flags & (ATTR_EXCLUDE_KERNEL | ATTR_EXCLUDE_USER | ATTR_EXCLUDE_HV);
	int precision = (int)((flags & ATTR_PRECISE) / ATTR_PRECISE_LOW);
	/* perf spells out host and guest unless guests are excluded just as it would by itself. */
	bool guests = flags & ATTR_EXCLUDE_HOST ||
		      !!(flags & ATTR_EXCLUDE_GUEST) == (levels || precision);
	AUTO_FREE char *letters =
		xasprintf("%s%s%s%.*s%s%s", levels && !(flags & ATTR_EXCLUDE_KERNEL) ? "k" : "",
			  levels && !(flags & ATTR_EXCLUDE_USER) ? "u" : "",
			  levels && !(flags & ATTR_EXCLUDE_HV) ? "h" : "", precision, "ppp",
			  guests && !(flags & ATTR_EXCLUDE_HOST) ? "H" : "",
			  guests && !(flags & ATTR_EXCLUDE_GUEST) ? "G" : "");

	return xasprintf("%s%s%s", name, *letters ? ":" : "", letters);
}

/* SYSTEM:NAME, or NULL if the recording does not say. */
static char *tracepoint_name(const struct evsel *evsel, const struct perf_header *header)
{
	const struct tep_event *format = perf_header__format(header, evsel->index);

	if (format)
		return xasprintf("%s:%s", format->system, format->name);
	return evsel->attr.type == PERF_TYPE_TRACEPOINT && evsel->name ? xstrdup(evsel->name) :
									 NULL;
}

char *evsel__name(const struct evsel *evsel, const struct perf_header *header)
{
	if (evsel->name)
		return xstrdup(evsel->name);

	AUTO_FREE char *name = tracepoint_name(evsel, header) ?: generic_name(&evsel->attr);

	if (!name)
		name = numeric_name(&evsel->attr, &header->evlist);
	if (evsel->attr.type == PERF_TYPE_TRACEPOINT)
		return steal(name);
	return with_modifiers(name, evsel->attr.flags);
}

/* For cpu_core/EVENT/ and its like, the length of the PMU's name. Else 0. */
static size_t core_kind_length(const struct evsel *evsel)
{
	const char *name = evsel->name ?: "";

	return starts_with(name, "cpu_") && strchr(name, '/') ? strcspn(name, "/") : 0;
}

char *evsel__core_kind(const struct evsel *evsel, const struct perf_header *header)
{
	const struct event_attr *attr = &evsel->attr;
	bool generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
	uint32_t pmu = generic ? attr->config >> 32 : 0;
	const char *pmu_name = evlist__pmu_name(&header->evlist, pmu);

	if (core_kind_length(evsel))
		return xstrndup(evsel->name, core_kind_length(evsel));
	if (!pmu)
		return xstrdup("");
	return pmu_name ? xstrdup(pmu_name) : xasprintf("PMU %u", pmu);
}

char *evsel__counts(const struct evsel *evsel, const struct perf_header *header)
{
	const struct event_attr *attr = &evsel->attr;
	AUTO_FREE char *name = tracepoint_name(evsel, header) ?: generic_name(attr);

	/* Each kind of core has its own code for an event of one name. */
	if (!name && core_kind_length(evsel)) {
		const char *event = evsel->name + core_kind_length(evsel) + 1;

		return xstrndup(event, strcspn(event, ":/"));
	}
	name = name ?: numeric_name(attr, &header->evlist);
	if (!attr->config1 && !attr->config2)
		return steal(name);
	return xasprintf("%s 0x%" PRIx64 " 0x%" PRIx64, name, attr->config1, attr->config2);
}

const char *evsel__unit(const struct evsel *evsel)
{
	const struct event_attr *attr = &evsel->attr;

	if (evsel__is_clock(evsel) || evsel->kind == EVSEL_OFF_CPU)
		return "nanoseconds";
	if (attr->type != PERF_TYPE_HARDWARE)
		return "events";
	switch ((uint32_t)attr->config) {
	case PERF_COUNT_HW_CPU_CYCLES:
	case PERF_COUNT_HW_BUS_CYCLES:
	case PERF_COUNT_HW_STALLED_CYCLES_FRONTEND:
	case PERF_COUNT_HW_STALLED_CYCLES_BACKEND:
	case PERF_COUNT_HW_REF_CPU_CYCLES:
		return "cycles";
	case PERF_COUNT_HW_INSTRUCTIONS:
		return "instructions";
	default:
		return "events";
	}
}

bool evsel__is_clock(const struct evsel *evsel)
{
	return evsel->attr.type == PERF_TYPE_SOFTWARE &&
	       evsel->attr.config <= PERF_COUNT_SW_TASK_CLOCK;
}

bool evsel__is_dummy(const struct evsel *evsel)
{
	return evsel->attr.type == PERF_TYPE_SOFTWARE && evsel->attr.config == PERF_COUNT_SW_DUMMY;
}
