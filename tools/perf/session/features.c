// SPDX-License-Identifier: GPL-2.0
#include "session/features.h"

#include "lib/strlist.h"
#include "session/trace/tracing.h"

/* A length, then that many bytes padded with NULs. The caller frees the result. */
static char *take_string(struct cursor *c)
{
	struct cursor text = cursor__slice(c, cursor__u32(c));

	return text.size ? xstrndup((const char *)text.data, text.size) : xstrdup("");
}

static void replace_string(char **string, struct cursor *c)
{
	free(*string);
	*string = take_string(c);
}

static void parse_hostname(struct perf_header *header, struct cursor *c)
{
	replace_string(&header->env.hostname, c);
}

static void parse_os_release(struct perf_header *header, struct cursor *c)
{
	replace_string(&header->env.os_release, c);
}

static void parse_arch(struct perf_header *header, struct cursor *c)
{
	replace_string(&header->env.arch, c);
}

static void parse_perf_version(struct perf_header *header, struct cursor *c)
{
	replace_string(&header->env.perf_version, c);
}

static void parse_cpu_description(struct perf_header *header, struct cursor *c)
{
	replace_string(&header->env.cpu_description, c);
}

static void parse_cpu_id(struct perf_header *header, struct cursor *c)
{
	replace_string(&header->env.cpu_id, c);
}

static void parse_nr_cpus(struct perf_header *header, struct cursor *c)
{
	header->env.nr_cpus_available = cursor__u32(c);
	header->env.nr_cpus_online = cursor__u32(c);
}

static void parse_total_memory(struct perf_header *header, struct cursor *c)
{
	header->env.memory_kb = cursor__u64(c);
}

static void parse_command_line(struct perf_header *header, struct cursor *c)
{
	CLEANUP(strlist__exit) struct strlist words = { 0 };

	for (uint32_t left = cursor__u32(c); left && !c->overrun; left--)
		vector__push(&words, take_string(c));
	free(header->env.command_line);
	header->env.command_line = strlist__join(&words, " ");
}

static void parse_sample_time(struct perf_header *header, struct cursor *c)
{
	header->env.first_sample_time = cursor__u64(c);
	header->env.last_sample_time = cursor__u64(c);
}

static void parse_clock_data(struct perf_header *header, struct cursor *c)
{
	cursor__u64(c); /* The version, and which clock the samples use. */
	header->env.reference_date = cursor__u64(c);
	header->env.reference_time = cursor__u64(c);
}

bool build_ids__add(struct build_ids *ids, const struct record *entry)
{
	enum { MISC_HAS_SIZE = 1 << 15, ID_FIELD_SIZE = 24 };
	struct cursor c = record__cursor(entry);
	unsigned int mode = record__cpumode(entry);

	cursor__u32(&c); /* The pid of a guest's hypervisor. */

	const uint8_t *id = cursor__bytes(&c, ID_FIELD_SIZE);
	size_t left = cursor__left(&c);
	const char *path = (const char *)cursor__bytes(&c, left);

	if (c.overrun)
		return false;
	if (mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
		return true;

	uint32_t key = pool__add(&ids->paths, path, strnlen(path, left));
	struct recorded_file *file = hashmap__findnew(&ids->files, &key);
	struct build_id earlier = file->build_id;

	file->build_id =
		build_id__from(id, entry->misc & MISC_HAS_SIZE ? id[BUILD_ID_SIZE] : BUILD_ID_SIZE);
	file->is_repeated = earlier.size;
	file->is_ambiguous |= earlier.size && !build_id__equal(&earlier, &file->build_id);
	file->in_kernel = mode == PERF_RECORD_MISC_KERNEL;
	return true;
}

static void parse_build_ids(struct perf_header *header, struct cursor *c)
{
	while (cursor__left(c) >= RECORD_HEADER_SIZE) {
		struct record entry;

		record__set_header(&entry, c->data + c->pos, c->swap);
		if (entry.size < RECORD_HEADER_SIZE || entry.size > cursor__left(c) ||
		    !build_ids__add(&header->build_ids, &entry))
			c->overrun = true;
		cursor__bytes(c, entry.size);
	}
}

static void parse_event_names(struct perf_header *header, struct cursor *c)
{
	struct evlist *evlist = &header->evlist;
	uint32_t nr_events = cursor__u32(c), attr_size = cursor__u32(c);

	for (uint32_t i = 0; i < nr_events && !c->overrun; i++) {
		cursor__bytes(c, attr_size);

		uint32_t nr_ids = cursor__u32(c);
		AUTO_FREE char *name = take_string(c);
		struct cursor ids = cursor__slice(c, (uint64_t)nr_ids * sizeof(uint64_t));
		uint64_t id = cursor__u64(&ids);
		const struct event_id *known = hashmap__find(&evlist->ids, &id);
		uint32_t index = known ? known->evsel : i;

		if (!c->overrun && index < evlist->evsels.len)
			evsel__set_name(&evlist->evsels.items[index], name);
	}
}

static void parse_pmu_mappings(struct perf_header *header, struct cursor *c)
{
	for (uint32_t left = cursor__u32(c); left && !c->overrun; left--) {
		uint32_t type = cursor__u32(c);

		vector__push(&header->evlist.pmus, { .type = type, .name = take_string(c) });
	}
}

/* A group's members follow its leader in the list of events, and no event is in two groups. */
static void parse_groups(struct perf_header *header, struct cursor *c)
{
	struct evlist *evlist = &header->evlist;
	uint32_t next = 0;

	for (uint32_t left = cursor__u32(c); left && !c->overrun; left--) {
		cursor__bytes(c, cursor__u32(c)); /* Its name. */

		uint32_t leader = cursor__u32(c);
		uint64_t end = min((uint64_t)leader + cursor__u32(c), (uint64_t)evlist->evsels.len);

		for (next = max(next, leader); next < end; next++)
			evlist->evsels.items[next].leader = leader;
	}
}

static void parse_tracing_data(struct perf_header *header, struct cursor *c)
{
	/* Most uses of a recording do without the formats, so damage there only earns a warning. */
	header->tracing = header->tracing ?: tracing_data__parse(*c);
	header->bad_tracing = !header->tracing;
}

static const struct {
	const char *name;
	void (*parse)(struct perf_header *header, struct cursor *c);
	bool is_only_shown; /* No figure depends on it, so damage to it is no error. */
} features[] = {
	[FEATURE_TRACING_DATA] = { "list of tracepoint formats", .parse = parse_tracing_data },
	[FEATURE_BUILD_ID] = { "build-id table", .parse = parse_build_ids },
	[FEATURE_HOSTNAME] = { "host name", .parse = parse_hostname },
	[FEATURE_OS_RELEASE] = { "kernel release", .parse = parse_os_release },
	[FEATURE_ARCH] = { "architecture", .parse = parse_arch },
	[FEATURE_VERSION] = { "version of perf", parse_perf_version, .is_only_shown = true },
	[FEATURE_NR_CPUS] = { "number of processors", parse_nr_cpus, .is_only_shown = true },
	[FEATURE_CPU_DESC] = { "processor's name", parse_cpu_description, .is_only_shown = true },
	[FEATURE_CPU_ID] = { "processor's id", parse_cpu_id, .is_only_shown = true },
	[FEATURE_TOTAL_MEMORY] = { "size of memory", parse_total_memory, .is_only_shown = true },
	[FEATURE_COMMAND_LINE] = { "command line", parse_command_line, .is_only_shown = true },
	[FEATURE_EVENT_DESC] = { "list of event names", .parse = parse_event_names },
	[FEATURE_PMU_MAPPINGS] = { "list of PMUs", .parse = parse_pmu_mappings },
	[FEATURE_GROUP_DESC] = { "list of groups", .parse = parse_groups },
	[FEATURE_SAMPLE_TIME] = { "range of sample times", .parse = parse_sample_time },
	[FEATURE_CLOCK_DATA] = { "time of day", .parse = parse_clock_data },
};

bool feature__is_used(uint64_t feature)
{
	return feature < ARRAY_SIZE(features) && features[feature].parse;
}

int feature__parse(struct perf_header *header, uint64_t feature, struct cursor section,
		   const char *path, uint64_t offset, struct error *err)
{
	if (!feature__is_used(feature) || !cursor__left(&section))
		return 0;
	features[feature].parse(header, &section);
	if (section.overrun && !features[feature].is_only_shown)
		return error__at(err, -EBADMSG, path, offset + section.pos,
				 "the %s does not fit in its section", features[feature].name);
	return 0;
}
