// SPDX-License-Identifier: GPL-2.0
#include "session/evlist.h"

#include "session/limits.h"

int evlist__add(struct evlist *evlist, const struct event_attr *attr, struct cursor ids,
		const char *path, uint64_t offset, struct error *err)
{
	struct evsel evsel;

	if (evlist->evsels.len == MAX_EVENTS)
		return error__at(err, -E2BIG, path, offset, "more than %d events", MAX_EVENTS);
	evsel__init(&evsel, attr, evlist->evsels.len);
	if (evsel.index && (evsel.layout.id == FIELD_ABSENT ||
			    evsel.layout.id != evlist->evsels.items[0].layout.id))
		return error__at(err, -EBADMSG, path, offset,
				 "the samples of event %u cannot be told from those of event 0, "
				 "since they have no id in a common place",
				 evsel.index);
	vector__push(&evlist->evsels, evsel);
	evlist->sample_types |= attr->sample_type;
	evlist->has_switches |= attr->flags & ATTR_CONTEXT_SWITCH &&
				evsel.trailer.time != FIELD_ABSENT &&
				evsel.trailer.tid != FIELD_ABSENT;

	while (cursor__left(&ids) >= sizeof(uint64_t)) {
		uint64_t id = cursor__u64(&ids);

		hashmap__findnew(&evlist->ids, &id)->evsel = evsel.index;
	}
	return 0;
}

void evlist__exit(struct evlist *evlist)
{
	vector__for_each(&evlist->evsels, evsel)
		free(evsel->name);
	vector__for_each(&evlist->pmus, pmu)
		free(pmu->name);
	vector__exit(&evlist->evsels);
	vector__exit(&evlist->pmus);
	hashmap__exit(&evlist->ids);
}

struct evsel *evlist__find_id(const struct evlist *evlist, uint64_t id)
{
	const struct event_id *found = hashmap__find(&evlist->ids, &id);

	if (found)
		return &evlist->evsels.items[found->evsel];
	/* What perf makes up itself has id 0. */
	return !id || evlist->evsels.len == 1 ? evlist->evsels.items : NULL;
}

const char *evlist__pmu_name(const struct evlist *evlist, uint32_t type)
{
	vector__for_each(&evlist->pmus, pmu)
		if (pmu->type == type)
			return pmu->name;
	return NULL;
}

static uint64_t trailer_field(const struct record *record, int distance)
{
	int size = record->size - RECORD_HEADER_SIZE;

	if (distance == FIELD_ABSENT || distance > size)
		return 0;
	return load_u64(record->body + size - distance, record->swap);
}

const struct evsel *evlist__trailer_evsel(const struct evlist *evlist, const struct record *record)
{
	const struct evsel *first = evlist->evsels.items;

	return evlist__find_id(evlist, trailer_field(record, first->trailer.id)) ?: first;
}

uint64_t evlist__record_time(const struct evlist *evlist, const struct record *record)
{
	if (!evlist__is_timed(evlist))
		return 0;

	uint64_t time = trailer_field(record, evlist__trailer_evsel(evlist, record)->trailer.time);

	return time == UINT64_MAX ? 0 : time;
}

int32_t evlist__record_cpu(const struct evlist *evlist, const struct record *record)
{
	int distance = evlist__trailer_evsel(evlist, record)->trailer.cpu;
	int size = record->size - RECORD_HEADER_SIZE;

	if (distance == FIELD_ABSENT || distance > size)
		return -1;
	return (int32_t)load_u32(record->body + size - distance, record->swap);
}

bool evlist__is_timed(const struct evlist *evlist)
{
	return evlist->evsels.len && evlist->evsels.items[0].trailer.time != FIELD_ABSENT;
}
