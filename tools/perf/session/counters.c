// SPDX-License-Identifier: GPL-2.0
#include "session/counters.h"

static void readings__take_times(struct readings *readings)
{
	if (readings->format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		readings->enabled = cursor__u64(&readings->cursor);
	if (readings->format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		readings->running = cursor__u64(&readings->cursor);
}

struct readings readings__start(struct cursor cursor, uint64_t read_format)
{
	struct readings readings = { cursor, read_format, .left = 1 };

	if (read_format & PERF_FORMAT_GROUP) {
		readings.left = cursor__u64(&readings.cursor);
		readings__take_times(&readings);
	}
	return readings;
}

bool readings__next(struct readings *readings)
{
	if (!readings->left)
		return false;
	readings->left--;
	readings->value = cursor__u64(&readings->cursor);
	if (!(readings->format & PERF_FORMAT_GROUP))
		readings__take_times(readings);
	readings->id = cursor__u64(&readings->cursor);
	if (readings->format & READ_FORMAT_LOST)
		cursor__u64(&readings->cursor);
	return !readings->cursor.overrun;
}

struct counter *counters__visit(struct counters *counters, const struct readings *readings,
				const struct evsel *evsel, int32_t tid)
{
	struct counter_key key = { readings->id, evsel->attr.flags & ATTR_INHERIT ? tid : 0 };
	size_t known = counters->len;
	struct counter *counter = hashmap__findnew(counters, &key);

	if (counters->len > known) {
		counter->evsel = evsel->index;
		counter->tid = tid;
	}
	counter->is_of_cpu |= counter->tid != tid;
	counter->enabled = readings->enabled;
	counter->running = readings->running;
	return counter;
}

void counters__add_record(struct counters *counters, const struct evlist *evlist,
			  const struct record *record)
{
	if (!evlist->evsels.len)
		return;

	uint64_t format = evlist__trailer_evsel(evlist, record)->attr.read_format;
	struct cursor c = record__cursor(record);

	cursor__u32(&c); /* The pid. */

	int32_t tid = (int32_t)cursor__u32(&c);
	struct readings readings = readings__start(c, format);

	while (format & PERF_FORMAT_ID && readings__next(&readings)) {
		const struct evsel *evsel = evlist__find_id(evlist, readings.id);

		if (evsel)
			counters__visit(counters, &readings, evsel, tid);
	}
}

/*
 * A thread has a counter for each processor. Each is enabled wherever the thread runs, but is
 * running only on its own processor. So their running times add up, and their enabled times do not.
 */
struct thread_time {
	struct thread_time_key {
		uint32_t evsel;
		int32_t tid;
	} key;
	uint64_t enabled;
};

struct counter_totals *counters__totals(const struct counters *counters,
					const struct evlist *evlist)
{
	struct counter_totals *totals = xcalloc(evlist->evsels.len, sizeof(*totals));
	HASHMAP(struct thread_time) threads = { 0 };

	vector__for_each(counters, counter) {
		struct counter_totals *total = &totals[counter->evsel];
		struct thread_time_key key = { counter->evsel, counter->tid };

		total->overwritten += counter->overwritten;
		total->running += (double)counter->running;
		if (counter->is_of_cpu) {
			total->enabled += (double)counter->enabled;
		} else {
			struct thread_time *thread = hashmap__findnew(&threads, &key);

			thread->enabled = max(thread->enabled, counter->enabled);
		}
	}
	vector__for_each(&threads, thread)
		totals[thread->key.evsel].enabled += (double)thread->enabled;
	hashmap__exit(&threads);
	return totals;
}
