/* SPDX-License-Identifier: GPL-2.0 */
/* The coverage of a sum, from that of its parts. */
#pragma once

#include "profile/profile.h"

/*
 * The same coverage for samples whose recorded periods add up to @periods. They may be fewer than
 * were taken, as under --pid, and an input of another format does not say what they stand for.
 */
struct event_coverage event_coverage__of_periods(struct event_coverage coverage, double periods);
/* Both have the same period_factor. */
void event_coverage__add(struct event_coverage *sum, const struct event_coverage *part);
/* For an event that only @nr_recorded of @nr_runs runs had: it was off during the others. */
void event_coverage__extend(struct event_coverage *coverage, double nr_recorded, double nr_runs);

/* All but nr_summed. Both hosts are ids in the same strings. */
void run_coverage__add(struct run_coverage *sum, const struct run_coverage *part);
