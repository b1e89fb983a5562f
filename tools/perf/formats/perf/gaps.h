/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Code that has not set up a frame pointer hides its caller from the kernel's chain: the next
 * address is that of a function further out, or there is none.
 */
#pragma once

#include "profile/profile.h"
#include "samples/delivery.h"

/* Puts the cut frame after each such frame, and warns. The frames have their names already. */
void profile__mark_gaps(struct profile *profile, struct delivery *delivery);
