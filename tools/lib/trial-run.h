/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <stdbool.h>

/*
 * For a library that may crash or loop on damaged input. Calls @function in a child process, and
 * says whether it returned within @milliseconds of processor time. Its output and its effects are
 * discarded. Also returns true if no child can be started.
 */
bool survives_trial_run(void (*function)(void *context), void *context, unsigned int milliseconds);
