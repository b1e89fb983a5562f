/* SPDX-License-Identifier: GPL-2.0 */
/* The time since some fixed moment. */
#pragma once

#include <stdint.h>
#include <time.h>

static inline uint64_t clock__nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline uint64_t clock__milliseconds(void)
{
	return clock__nanoseconds() / 1000000;
}
