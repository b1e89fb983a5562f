// SPDX-License-Identifier: GPL-2.0
#include "session/coverage/throttles.h"

#include "session/event-name.h"

/* The ticks of kernels built for 1000, 250 and 100 Hz, with a tenth more since they come late. */
enum { SHORT_TICK = 1100000, USUAL_TICK = 4400000, LONG_TICK = 11000000 };

/* The pace of @evsel's samples in the tick that leads up to @time, but not before @resumed. */
static double pace_before(const struct cadence *cadence, const struct evsel *evsel, uint64_t time,
			  uint64_t resumed)
{
	uint64_t since_resumed = time_between(resumed, time), span = 0;
	const struct sample *sample;
	double cost = 0;

	for (size_t age = 0; (sample = cadence__recent(cadence, age)); age++) {
		uint64_t distance = time_between(sample->time, time);

		if (sample->evsel != evsel->index)
			continue;
		/* It is from another buffer, or from too long ago. */
		if (distance < span || distance > LONG_TICK)
			break;
		/* The sample that caused the throttle is still to come, so this one stands in. */
		cost += (double)sample->period;
		span = min(distance, since_resumed);
		if (distance >= since_resumed)
			break;
	}
	return span ? cost / (double)span : 0;
}

void throttles__add(struct throttles *throttles, const struct evlist *evlist,
		    const struct record *record, const struct cadence *cadence)
{
	struct cursor c = record__cursor(record);
	uint64_t time = cursor__u64(&c), id = cursor__u64(&c), stream_id = cursor__u64(&c);

	if (c.overrun || !evlist->evsels.len)
		return;

	const struct evsel *evsel =
		evlist__find_id(evlist, id) ?: evlist__trailer_evsel(evlist, record);
	struct event_throttles *event = hashmap__findnew(&throttles->events, &evsel->index);
	struct stream_key key = { stream_id, evsel->index };
	struct throttled_stream *stream = hashmap__findnew(&throttles->streams, &key);
	bool is_backward = evsel->attr.flags & ATTR_WRITE_BACKWARD;

	if (record->type == (is_backward ? PERF_RECORD_UNTHROTTLE : PERF_RECORD_THROTTLE)) {
		struct throttle throttle = { time, UINT64_MAX,
					     .cpu = evlist__record_cpu(evlist, record) };

		/* Any other event takes its samples at a known rate. */
		if (!evsel__is_clock(evsel) && !(evsel->attr.flags & ATTR_FREQ))
			throttle.pace = pace_before(cadence, evsel, time, stream->resumed);
		vector__push(&event->all, throttle);
		stream->open = event->all.len;
		return;
	}
	if (stream->open && stream->open <= event->all.len) {
		struct throttle *throttle = &event->all.items[stream->open - 1];

		throttle->length = time_between(throttle->time, time);
	}
	stream->open = 0;
	stream->resumed = time;
}

void throttles__exit(struct throttles *throttles)
{
	vector__for_each(&throttles->events, event)
		vector__exit(&event->all);
	hashmap__exit(&throttles->events);
	hashmap__exit(&throttles->streams);
}

/* A recording does not state its kernel's tick. 0 if no throttle is short enough to show it. */
static uint64_t event_throttles__tick(const struct event_throttles *event)
{
	AUTO_FREE uint64_t *lengths = xcalloc(event->all.len, sizeof(*lengths));
	size_t count = 0;

	vector__for_each(&event->all, throttle)
		if (throttle->length <= LONG_TICK)
			lengths[count++] = throttle->length;
	if (!count)
		return 0;

	uint64_t median = median_time(lengths, count);

	if (median <= SHORT_TICK)
		return SHORT_TICK;
	return median <= USUAL_TICK ? USUAL_TICK : LONG_TICK;
}

struct throttle_model throttle_model__fit(const struct event_throttles *event, double sampled,
					  double pace)
{
	struct throttle_model model = { .tick = event_throttles__tick(event), .pace = pace };
	uint64_t longest = model.tick ?: UINT64_MAX - 1;
	double nr_lengths = 0, nr_paces = 0;

	vector__for_each(&event->all, throttle) {
		if (throttle->length <= longest)
			model.length += ((double)throttle->length - model.length) / ++nr_lengths;
		if (throttle->pace)
			model.pace += (throttle->pace - model.pace) / ++nr_paces;
	}
	/* Nothing shows how long the thread ran in these. It is held to what it ran outside them.
	 */
	if (!model.tick && model.pace)
		model.length = min(model.length, sampled / model.pace / (double)event->all.len);
	return model;
}

double throttle_model__cost(const struct throttle_model *model, const struct throttle *throttle)
{
	double length = throttle->length <= model->tick ? (double)throttle->length : model->length;

	return length * (throttle->pace ?: model->pace);
}
