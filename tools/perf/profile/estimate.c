// SPDX-License-Identifier: GPL-2.0
#include "profile/estimate.h"

#include "profile/builder.h"

/*
 * No profiler samples a clock or a counter more often than once in LEAST_PERIOD, and among
 * MANY_STACKS sampled stacks there is always a rarer one than that.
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
	uint64_t divisor = 0, least = UINT64_MAX;
	size_t count = 0;

	vector__for_each(&profile->samples, sample) {
		if (sample->key.event != index)
			continue;
		divisor = common_divisor(sample->cost.period, divisor);
		least = min(least, sample->cost.period);
		count++;
	}
	if (divisor >= LEAST_PERIOD)
		return divisor;
	if (event->estimated || event->decimals || (count >= MANY_STACKS && least >= LEAST_PERIOD))
		return least;
	return 1;
}

void profile__estimate_samples(struct profile *profile, uint32_t index)
{
	struct profile_event *event = &profile->events.items[index];
	uint64_t period = profile__guess_period(profile, index);

	event->estimated |= period > 1 || event->decimals;
	vector__for_each(&profile->samples, sample) {
		uint64_t value = sample->cost.period;

		if (sample->key.event == index)
			sample->cost = cost__spread((value + period / 2) / period, value);
	}
}
