/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <stdbool.h>

/*
 * For a library that may crash or spin on damaged input: calls @risk in a silent copy of this
 * process, and says whether it came back within @milliseconds of processor time. Nothing that it
 * does is kept. True too if no copy can be made.
 */
bool survives_rehearsal(void (*risk)(void *context), void *context, unsigned int milliseconds);
