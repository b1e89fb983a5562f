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
	vector__for_each(&profile->calls, call)
		if (call->key.event == index)
			call->period = (uint64_t)fminl(roundl(call->period * factor), MAX_TOTAL);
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

static struct profile *profile__copy_costs(const struct profile *profile, struct arena *arena)
{
	struct profile *copy = arena__copy(arena, profile, sizeof(*profile));

	copy->events.items = arena__copy(arena, profile->events.items,
					 profile->events.len * sizeof(*profile->events.items));
	copy->samples.items = arena__copy(arena, profile->samples.items,
					  profile->samples.len * sizeof(*profile->samples.items));
	copy->calls.items = arena__copy(arena, profile->calls.items,
					profile->calls.len * sizeof(*profile->calls.items));
	return copy;
}

static void profiles__align_unit(const struct profiles *profiles, struct profile **aligned,
				 const char *unit, struct arena *arena)
{
	unsigned int decimals = 0;
	long double total = 0;

	vector__for_each(profiles, profile)
		profile__measure(*profile, unit, &total, &decimals);
	decimals = decimals_that_fit(total, decimals);
	for (size_t i = 0; i < profiles->len; i++) {
		const struct profile *profile = profiles->items[i];

		vector__for_each(&profile->events, event) {
			if (event->decimals == decimals ||
			    strcmp(profile__string(profile, event->unit), unit) != 0)
				continue;
			if (aligned[i] == profile)
				aligned[i] = profile__copy_costs(profile, arena);
			profile__rescale(aligned[i], event - profile->events.items, decimals);
		}
	}
}

struct profiles profiles__with_aligned_scales(const struct profiles *profiles, struct arena *arena)
{
	struct profile **aligned =
		arena__copy(arena, profiles->items, profiles->len * sizeof(struct profile *));
	CLEANUP(pool__exit) struct pool units = { 0 };

	vector__for_each(profiles, profile)
		vector__for_each(&(*profile)->events, event)
			if (event->decimals)
				pool__add_string(&units, profile__string(*profile, event->unit));
	for (uint32_t id = 1; id < pool__count(&units); id++)
		profiles__align_unit(profiles, aligned, pool__string(&units, id), arena);
	return (struct profiles){ aligned, .len = profiles->len };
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
