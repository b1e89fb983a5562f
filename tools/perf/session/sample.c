// SPDX-License-Identifier: GPL-2.0
#include "session/sample.h"

static void skip_times(struct cursor *c, uint64_t read_format)
{
	if (read_format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		cursor__u64(c);
	if (read_format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		cursor__u64(c);
}

/* How far the counter has risen since its last reading. */
static uint64_t sample_decoder__rise(struct sample_decoder *decoder, struct counter_key key,
				     uint64_t value)
{
	struct counter *counter = hashmap__findnew(&decoder->counters, &key);
	/* A counter that went down is a new one under an old name: a reused tid. */
	uint64_t rise = value >= counter->value ? value - counter->value : value;

	counter->value = value;
	return rise;
}

int sample_decoder__split(struct sample_decoder *decoder, const struct evlist *evlist,
			  const struct record *record, struct samples *samples, struct error *err)
{
	struct sample sample = *vector__last(samples);
	const struct evsel *leader = &evlist->evsels.items[sample.evsel];
	uint64_t format = leader->attr.read_format;
	bool group = format & PERF_FORMAT_GROUP;
	struct cursor c = record__cursor(record);

	/* Without ids the readings belong to nobody, and the sample stands as it is. */
	if (!(format & PERF_FORMAT_ID))
		return 0;
	samples->len--;
	cursor__bytes(&c, leader->layout.fixed_size);

	uint64_t left = group ? cursor__u64(&c) : 1;

	if (group)
		skip_times(&c, format);
	for (; left && !c.overrun; left--) {
		uint64_t value = cursor__u64(&c);

		if (!group)
			skip_times(&c, format);

		struct counter_key key = {
			.id = cursor__u64(&c),
			.tid = leader->attr.flags & ATTR_INHERIT ? sample.tid : 0,
		};
		const struct evsel *member = evlist__find_id(evlist, key.id);

		if (format & READ_FORMAT_LOST)
			cursor__u64(&c);
		if (!member) {
			decoder->nr_unknown++;
			continue;
		}
		sample.evsel = member->index;
		sample.period = sample_decoder__rise(decoder, key, value);
		if (sample.period)
			vector__push(samples, sample);
	}
	return c.overrun ? record__too_short(record, err) : 0;
}

void sample_decoder__exit(struct sample_decoder *decoder)
{
	hashmap__exit(&decoder->counters);
}
