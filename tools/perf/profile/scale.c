// SPDX-License-Identifier: GPL-2.0
#include "profile/scale.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

unsigned int decimals_that_fit(long double total, unsigned int wanted)
{
	while (wanted && total * power_of_ten(wanted) > MAX_TOTAL)
		wanted--;
	return wanted;
}

void profile__rescale(struct profile *profile, uint32_t index, unsigned int decimals)
{
	struct profile_event *event = &profile->events.items[index];
	uint64_t up = power_of_ten(decimals), down = power_of_ten(event->decimals);
	long double factor = (long double)up / down;

	if (up == down)
		return;
	event->decimals = decimals;
	vector__for_each(&profile->samples, sample) {
		if (sample->key.event != index)
			continue;
		sample->cost.period = (uint64_t)roundl(sample->cost.period * factor);
		sample->cost.squares *= (double)(factor * factor);
	}
}

uint64_t profile_event__true_period(const struct profile_event *event, uint64_t period)
{
	long double factor = event->coverage.period_factor;

	return factor ? (uint64_t)fminl(roundl(period * factor), MAX_TOTAL) : period;
}

void profile__correct_periods(struct profile *profile, uint32_t index)
{
	struct profile_event *event = &profile->events.items[index];
	double factor = event->coverage.period_factor;

	if (!factor)
		return;
	vector__for_each(&profile->samples, sample) {
		if (sample->key.event != index)
			continue;
		sample->cost.period = profile_event__true_period(event, sample->cost.period);
		sample->cost.squares *= factor * factor;
	}
	event->coverage.period_factor = 0;
}

/* Adds the periods of @unit to @total, and raises @decimals to theirs. */
static void profile__measure(const struct profile *profile, const char *unit, long double *total,
			     unsigned int *decimals)
{
	vector__for_each(&profile->samples, sample) {
		const struct profile_event *event = &profile->events.items[sample->key.event];

		if (strcmp(profile__string(profile, event->unit), unit) != 0)
			continue;
		*total += (long double)sample->cost.period / power_of_ten(event->decimals);
		*decimals = max(*decimals, (unsigned int)event->decimals);
	}
}

static void profiles__align_unit(const struct profiles *profiles, const char *unit)
{
	unsigned int decimals = 0;
	long double total = 0;

	vector__for_each(profiles, profile)
		profile__measure(*profile, unit, &total, &decimals);
	decimals = decimals_that_fit(total, decimals);
	vector__for_each(profiles, profile)
		for (uint32_t i = 0; i < (*profile)->events.len; i++)
			if (!strcmp(profile__string(*profile, (*profile)->events.items[i].unit),
				    unit))
				profile__rescale(*profile, i, decimals);
}

void profiles__align_scales(const struct profiles *profiles)
{
	CLEANUP(pool__exit) struct pool units = { 0 };

	vector__for_each(profiles, profile)
		vector__for_each(&(*profile)->events, event)
			if (event->decimals)
				pool__add_string(&units, profile__string(*profile, event->unit));
	for (uint32_t id = 1; id < pool__count(&units); id++)
		profiles__align_unit(profiles, pool__string(&units, id));
}

char *period__format(uint64_t period, unsigned int decimals, char text[PERIOD_TEXT_SIZE])
{
	for (; decimals && period % 10 == 0; decimals--)
		period /= 10;

	uint64_t one = power_of_ten(decimals);
	int len = snprintf(text, PERIOD_TEXT_SIZE, "%" PRIu64, period / one);

	if (decimals)
		snprintf(text + len, PERIOD_TEXT_SIZE - len, ".%0*" PRIu64,
			 (int)min(decimals, (unsigned int)MAX_DECIMALS), period % one);
	return text;
}
