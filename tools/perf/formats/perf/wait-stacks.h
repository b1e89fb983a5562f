/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "profile/profile.h"

/*
 * The name that `perfdelta run` gives to the context-switches event that it adds. Its samples only
 * lend their stacks to the waits, so a profile has it as a dummy.
 */
#define WAIT_STACKS_EVENT "wait-stacks"

void profile__drop_wait_stacks(struct profile *profile);
