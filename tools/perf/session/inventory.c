// SPDX-License-Identifier: GPL-2.0
#include "session/inventory.h"

#include <inttypes.h>

#include "session/event-name.h"
#include "session/session.h"

enum { NR_COUNTED_TYPES = 128 }; /* Higher ones count as type 0, whose name is UNKNOWN. */

struct record_counts {
	uint64_t total, by_type[NR_COUNTED_TYPES];
	VECTOR(uint64_t) samples; /* By event. */
};

static void record_counts__exit(struct record_counts *counts)
{
	vector__exit(&counts->samples);
}

static void record_counts__add_record(void *context, const struct record *record)
{
	struct record_counts *counts = context;

	counts->total++;
	counts->by_type[record->type < NR_COUNTED_TYPES ? record->type : 0]++;
}

static void record_counts__add_samples(void *context, struct samples *samples)
{
	struct record_counts *counts = context;

	vector__for_each(samples, sample) {
		while (counts->samples.len <= sample->evsel)
			vector__push(&counts->samples, 0);
		counts->samples.items[sample->evsel]++;
	}
}

static void ignore_side_band(void *context, const struct side_band *event)
{
}

/* The layout is perf's, for the scripts that read it. */
static void record_counts__describe(const struct record_counts *counts,
				    const struct perf_header *header, struct strlist *lines)
{
	strlist__add(lines, "Aggregated stats:");
	strlist__printf(lines, "%16s events: %10" PRIu64, "TOTAL", counts->total);
	for (uint32_t type = 0; type < NR_COUNTED_TYPES; type++) {
		uint64_t count = counts->by_type[type];

		if (count)
			strlist__printf(lines, "%16s events: %10" PRIu64 "  (%4.1f%%)",
					record__name(&(struct record){ .type = type }), count,
					100.0 * (double)count / (double)counts->total);
	}
	for (size_t i = 0; i < counts->samples.len; i++) {
		AUTO_FREE char *name = evsel__name(&header->evlist.evsels.items[i], header);

		if (!counts->samples.items[i])
			continue;
		strlist__printf(lines, "%s stats:", name);
		strlist__printf(lines, "%16s events: %10" PRIu64, "SAMPLE",
				counts->samples.items[i]);
	}
}

static void add_fact(struct strlist *lines, const char *label, const char *value)
{
	if (value && *value)
		strlist__printf(lines, "%s : %s", label, value);
}

/* Cut to microseconds, as scripts print it and --time takes it. */
static void add_time(struct strlist *lines, const char *label, uint64_t nanoseconds)
{
	strlist__printf(lines, "%s : %" PRIu64 ".%06" PRIu64, label, nanoseconds / 1000000000,
			nanoseconds / 1000 % 1000000);
}

static void perf_env__describe(const struct perf_env *env, struct strlist *lines)
{
	char date[64] = "";
	struct tm local;

	if (env->written.tv_sec && localtime_r(&env->written.tv_sec, &local))
		strftime(date, sizeof(date), "%a %b %e %T %Y", &local);
	add_fact(lines, "captured on", date);
	add_fact(lines, "hostname", env->hostname);
	add_fact(lines, "os release", env->os_release);
	add_fact(lines, "perf version", env->perf_version);
	add_fact(lines, "arch", env->arch);
	if (env->nr_cpus_online) {
		strlist__printf(lines, "nrcpus online : %u", env->nr_cpus_online);
		strlist__printf(lines, "nrcpus avail : %u", env->nr_cpus_available);
	}
	add_fact(lines, "cpudesc", env->cpu_description);
	add_fact(lines, "cpuid", env->cpu_id);
	if (env->memory_kb)
		strlist__printf(lines, "total memory : %" PRIu64 " kB", env->memory_kb);
	add_fact(lines, "cmdline", env->command_line);
}

static void perf_header__describe(const struct perf_header *header, struct strlist *lines)
{
	uint64_t first = header->env.first_sample_time, last = header->env.last_sample_time;

	perf_env__describe(&header->env, lines);
	vector__for_each(&header->evlist.evsels, evsel) {
		AUTO_FREE char *name = evsel__name(evsel, header);
		const struct event_attr *attr = &evsel->attr;

		strlist__printf(
			lines, "event : name = %s, type = %u, config = %#" PRIx64 ", %s = %" PRIu64,
			name, attr->type, attr->config,
			attr->flags & ATTR_FREQ ? "sample_freq" : "sample_period",
			attr->sample_period);
	}
	if (!last || last < first)
		return;
	add_time(lines, "time of first sample", first);
	add_time(lines, "time of last sample", last);
	strlist__printf(lines, "sample duration : %.3f ms", (double)(last - first) / 1e6);
}

int inventory__read(struct inventory *inventory, struct window *input, bool with_stats,
		    struct error *err)
{
	CLEANUP(record_counts__exit) struct record_counts counts = { 0 };
	struct perf_tool tool = { ignore_side_band, record_counts__add_samples, &counts,
				  .record = record_counts__add_record };
	SCOPED(session) session = session__new(input, &(struct session_opts){ .tool = &tool }, err);
	int status = 1;

	if (!session)
		return -EIO;

	const struct perf_header *header = session__header(session);

	/* In a pipe, the header is the records before the first sample. */
	while (status > 0 && (with_stats || (header->pipe && !counts.by_type[PERF_RECORD_SAMPLE])))
		status = session__step(session, err);
	if (status < 0)
		return status;
	perf_header__describe(header, &inventory->header);
	if (with_stats) {
		record_counts__describe(&counts, header, &inventory->stats);
		session__add_warnings(session, counts.by_type[PERF_RECORD_SAMPLE],
				      &inventory->warnings);
	}
	return 0;
}

void inventory__exit(struct inventory *inventory)
{
	strlist__exit(&inventory->header);
	strlist__exit(&inventory->stats);
	strlist__exit(&inventory->warnings);
}
