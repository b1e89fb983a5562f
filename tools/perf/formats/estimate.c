// SPDX-License-Identifier: GPL-2.0
#include "formats/estimate.h"

#include "profile/builder.h"

/*
 * A clock or a counter is hardly ever sampled more often than once in LEAST_PERIOD. Most stacks are
 * rare, so if three in four of MANY_STACKS reach that, the values are not counts of samples.
 */
enum { LEAST_PERIOD = 10000, MANY_STACKS = 16 };

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
	while (b) {
		uint64_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

/* What one sample seems to be worth: where nothing divides the values, the rarest stack had one. */
static uint64_t profile__guess_period(const struct profile *profile, uint32_t index)
{
	const struct profile_event *event = &profile->events.items[index];
	uint64_t divisor = 0, least = UINT64_MAX, least_large = UINT64_MAX;
	size_t count = 0, nr_large = 0;

	vector__for_each(&profile->samples, sample) {
		if (sample->key.event != index)
			continue;
		divisor = common_divisor(sample->cost.period, divisor);
		least = min(least, sample->cost.period);
		count++;
		if (sample->cost.period >= LEAST_PERIOD) {
			least_large = min(least_large, sample->cost.period);
			nr_large++;
		}
	}
	if (divisor >= LEAST_PERIOD)
		return divisor;
	if (count >= MANY_STACKS && 4 * nr_large >= 3 * count)
		return least_large;
	return event->estimated || event->decimals ? least : 1;
}

void profile__estimate_samples(struct profile *profile, uint32_t index)
{
	struct profile_event *event = &profile->events.items[index];
	uint64_t period = profile__guess_period(profile, index) ?: 1;

	event->estimated |= period > 1 || event->decimals;
	vector__for_each(&profile->samples, sample) {
		uint64_t value = sample->cost.period;

		if (sample->key.event == index)
			sample->cost = cost__spread((value + period / 2) / period ?: 1, value);
	}
}
