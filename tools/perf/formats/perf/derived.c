// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/derived.h"

#include "session/limits.h"

/* A duration that was measured varies as a sum of samples of this many nanoseconds would. */
#define MEASURED_STEP 1000.0

struct derived_sum {
	struct stack_key key;
	struct cost costs[NR_DERIVED_EVENTS];
};

struct deriver {
	struct derived_events *derived;
	struct collector *collector;
	uint32_t frames[NR_ACTIVITIES]; /* For time without a stack: an id plus one, once it is
					   used. */
};

static uint32_t deriver__frame_for(struct deriver *deriver, enum activity activity)
{
	static const char *const names[] = {
		[ACTIVITY_RUNNING] = UNSAMPLED_NAME,
		[ACTIVITY_BLOCKED] = BLOCKED_NAME,
		[ACTIVITY_PREEMPTED] = PREEMPTED_NAME,
	};
	struct collector *collector = deriver->collector;

	if (!deriver->frames[activity]) {
		struct frame_key key = {
			.dso = objects__of_name(&collector->stream.machine.objects,
						names[activity]),
			.level = '.',
		};

		deriver->frames[activity] = hashmap__id(&collector->profile->frames, &key) + 1;
	}
	return deriver->frames[activity] - 1;
}

static struct stack_key deriver__key(struct deriver *deriver, const struct charge *charge)
{
	const struct mark *mark = charge->mark;

	if (mark->stack)
		return deriver->collector->marked_stacks.items[mark->stack - 1].key;
	return (struct stack_key){ .labels = collector__labels_at(deriver->collector, mark),
				   .frame = deriver__frame_for(deriver, charge->activity) };
}

static void deriver__charge(void *self, const struct charge *charge)
{
	struct deriver *deriver = self;
	struct derived_events *derived = deriver->derived;
	struct stack_key key = deriver__key(deriver, charge);
	struct derived_sum *sum = hashmap__findnew(&derived->sums, &key);
	const uint64_t times[] = { [WALL_CLOCK] = charge->wall_clock, [OFF_CPU] = charge->off_cpu };

	for (int event = 0; event < NR_DERIVED_EVENTS; event++) {
		double time = (double)times[event];
		double step = charge->is_sampled ? time : min(time, MEASURED_STEP);

		cost__add(&sum->costs[event],
			  &(struct cost){ time > 0, times[event], time * step });
		derived->totals[event] += time;
	}
}

void derived_events__init(struct derived_events *derived, struct collector *collector)
{
	struct sample_stream *stream = &collector->stream;
	struct deriver deriver = { derived, collector, { 0 } };
	struct ranges stops = { 0 };
	struct sweep_opts opts = { &stream->times, &stream->opts.filter->cpus, &stops,
				   deriver__charge, &deriver };

	*derived = (struct derived_events){ .exist = sample_stream__has_timeline(stream) };
	vector__for_each(&stream->header->env.turns.stopped, turn)
		vector__push(&stops, { turn->start, turn->end });
	timeline__sweep(&stream->timeline, &opts);
	vector__exit(&stops);
}

void derived_events__exit(struct derived_events *derived)
{
	hashmap__exit(&derived->sums);
}

static void profile__add_derived_event(struct profile *profile,
				       const struct derived_events *derived, int event)
{
	uint32_t index = profile->events.len;
	uint32_t name = pool__add_string(&profile->strings,
					 event == WALL_CLOCK ? WALL_CLOCK_EVENT : OFF_CPU_EVENT);

	vector__push(&profile->events,
		     {
			     .name = name,
			     .counts = name,
			     .unit = pool__add_string(&profile->strings, "nanoseconds"),
			     .derived = true,
			     .coverage.sampled = derived->totals[event],
		     });
	vector__for_each(&derived->sums, sum)
		if (sum->costs[event].period)
			vector__push(&profile->samples,
				     { { index, sum->key.labels, sum->key.frame, sum->key.callers },
				       sum->costs[event] });
}

void profile__add_derived_events(struct profile *profile, const struct derived_events *derived)
{
	if (!derived->exist)
		return;
	if (derived->totals[OFF_CPU] >= (double)MAX_TOTAL) {
		strlist__printf(
			&profile->warnings,
			"%s: its waits add up to more than 2^63 nanoseconds, so they are left "
			"out. It may be damaged: record again",
			profile->path);
		return;
	}
	for (int event = 0; event < NR_DERIVED_EVENTS; event++)
		profile__add_derived_event(profile, derived, event);
}
