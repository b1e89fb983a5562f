/* SPDX-License-Identifier: GPL-2.0 */
/* Fractional counts are kept as whole periods, with so many decimals for each event. */
#pragma once

#include "profile/profile.h"
#include "session/limits.h"

enum { MAX_DECIMALS = 9, PERIOD_TEXT_SIZE = 32 };

static inline uint64_t power_of_ten(unsigned int exponent)
{
	uint64_t power = 1;

	while (exponent--)
		power *= 10;
	return power;
}

/* Up to @wanted, the most decimals that keep @total within MAX_TOTAL. */
unsigned int decimals_that_fit(long double total, unsigned int wanted);
/* Gives an event other decimals. Fewer round its periods. */
void profile__rescale(struct profile *profile, uint32_t index, unsigned int decimals);
/* What a recorded @period of @event truly stands for, up to MAX_TOTAL. */
uint64_t profile_event__true_period(const struct profile_event *event, uint64_t period);
/* Multiplies an event's periods by its period_factor, which it then no longer needs. */
void profile__correct_periods(struct profile *profile, uint32_t index);
/*
 * @profiles with the same decimals in all events of one unit, so that their periods can be
 * compared. A profile that needs other decimals is replaced by a copy, which borrows all but its
 * events, samples and calls. The list and the copies are in @arena.
 */
struct profiles profiles__with_aligned_scales(const struct profiles *profiles, struct arena *arena);

/* 1.5 for 1500 with three decimals. Returns @text. */
char *period__format(uint64_t period, unsigned int decimals, char text[PERIOD_TEXT_SIZE]);
/* The same, in room that lasts to the end of the block. */
#define period__text(period, decimals) \
	period__format(period, decimals, (char[PERIOD_TEXT_SIZE]){ 0 })
