/* SPDX-License-Identifier: GPL-2.0 */
/* A run's JIT maps are taken as soon as it ends, since a later run may get the same pids. */
#pragma once

#include <time.h>

/*
 * Appends to @recording the maps that its processes have written since @start, which is on the
 * clock of file times, CLOCK_REALTIME_COARSE. Returns 0, or -1 with errno set.
 */
int take_jit_maps(int recording, const struct timespec *start);
