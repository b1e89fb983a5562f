// SPDX-License-Identifier: GPL-2.0
#include "session/event-name.h"

#include <inttypes.h>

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

char *evsel__name(const struct evsel *evsel, const struct evlist *evlist)
{
	if (evsel->name)
		return xstrdup(evsel->name);

	AUTO_FREE char *name = generic_name(&evsel->attr) ?: numeric_name(&evsel->attr, evlist);

	if (evsel->attr.type == PERF_TYPE_TRACEPOINT)
		return steal(name);
	return with_modifiers(name, evsel->attr.flags);
}

char *evsel__counts(const struct evsel *evsel, const struct evlist *evlist)
{
	const struct event_attr *attr = &evsel->attr;

	if (attr->type == PERF_TYPE_TRACEPOINT && evsel->name)
		return xstrdup(evsel->name);

	AUTO_FREE char *name = generic_name(attr) ?: numeric_name(attr, evlist);

	if (!attr->config1 && !attr->config2)
		return steal(name);
	return xasprintf("%s 0x%" PRIx64 " 0x%" PRIx64, name, attr->config1, attr->config2);
}

const char *evsel__unit(const struct evsel *evsel)
{
	const struct event_attr *attr = &evsel->attr;

	if (attr->type == PERF_TYPE_SOFTWARE && attr->config <= PERF_COUNT_SW_TASK_CLOCK)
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

bool evsel__is_dummy(const struct evsel *evsel)
{
	return evsel->attr.type == PERF_TYPE_SOFTWARE && evsel->attr.config == PERF_COUNT_SW_DUMMY;
}
