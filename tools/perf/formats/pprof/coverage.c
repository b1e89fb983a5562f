// SPDX-License-Identifier: GPL-2.0
/* What a pprof profile tells of its coverage: all of it if we stored it, and else a part. */
#include "formats/pprof/reader.h"
#include "profile/scale.h"

#define NSEC_PER_SECOND 1e9

static double pprof_reader__amount(struct pprof_reader *reader, double amount)
{
	if (amount >= 0 && amount <= (double)MAX_TOTAL * (double)MAX_TOTAL)
		return amount;
	pprof_reader__fail(reader, "an event's coverage is out of range");
	return 0;
}

struct event_coverage pprof_reader__stored_coverage(struct pprof_reader *reader,
						    const Pprof__Event *own)
{
	return (struct event_coverage){
		.sampled = pprof_reader__amount(reader, own->sampled),
		.lost = pprof_reader__amount(reader, own->lost),
		.throttled = pprof_reader__amount(reader, own->throttled),
		.multiplexed = pprof_reader__amount(reader, own->multiplexed),
		.period_factor = pprof_reader__amount(reader, own->period_factor),
		.rate = pprof_reader__amount(reader, own->rate),
	};
}

static bool pprof_reader__is_time(struct pprof_reader *reader, const struct profile_event *event)
{
	return !strcmp(profile__string(reader->profile, event->unit), "nanoseconds");
}

/* Our first files have only a count of lost samples. Each is taken to be like those that stayed. */
static void pprof_reader__estimate_coverage(struct pprof_reader *reader)
{
	double nr_samples = 0;

	vector__for_each(&reader->sources, source)
		nr_samples += (double)source->total.samples;
	vector__for_each(&reader->sources, source) {
		struct profile_event *event = &reader->profile->events.items[source->event];
		const struct cost *total = &source->total;
		struct event_coverage *coverage = &event->coverage;

		if (!total->period)
			continue;
		coverage->sampled = (double)total->period / (double)power_of_ten(event->decimals);
		coverage->lost = coverage->sampled * (double)reader->run->lost / nr_samples;
		if (pprof_reader__is_time(reader, event) && !event->estimated && !coverage->rate)
			coverage->rate =
				NSEC_PER_SECOND * (double)total->samples / coverage->sampled;
	}
}

static void pprof_reader__read_own_coverage(struct pprof_reader *reader)
{
	const Pprof__Run *run = reader->run;
	struct run_coverage *coverage = &reader->profile->coverage;

	coverage->host = pprof_reader__string(reader, run->host);
	coverage->nr_summed = run->nr_summed;
	coverage->first_time = run->first_time;
	coverage->last_time = run->last_time;
	coverage->interleaved = run->interleaved;
	coverage->times =
		(struct command_times){ run->wall_time, run->user_time, run->system_time };
	vector__for_each(&reader->profile->events, event)
		if (event->coverage.sampled)
			return;
	pprof_reader__estimate_coverage(reader);
}

static void pprof_reader__read_rate(struct pprof_reader *reader)
{
	const Pprof__Profile *message = reader->message;

	if (!message->period_column || message->period <= 1 ||
	    strcmp(pprof_reader__text(reader, message->period_column->unit), "nanoseconds") != 0)
		return;
	vector__for_each(&reader->profile->events, event)
		if (pprof_reader__is_time(reader, event))
			event->coverage.rate = NSEC_PER_SECOND / (double)message->period;
}

void pprof_reader__read_coverage(struct pprof_reader *reader)
{
	if (!reader->run || !reader->run->date_is_guessed)
		reader->profile->coverage.date = max(reader->message->date, (int64_t)0);
	if (reader->run)
		pprof_reader__read_own_coverage(reader);
	else
		pprof_reader__read_rate(reader);
}
