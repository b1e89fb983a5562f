/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "profile/profile.h"

/*
 * Fills in the samples and squares of an event that came with nothing but a value for each stack,
 * none of them 0. Marks the event as estimated unless the values look like counts of samples.
 */
void profile__estimate_samples(struct profile *profile, uint32_t index);
