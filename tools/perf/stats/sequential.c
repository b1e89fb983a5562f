// SPDX-License-Identifier: GPL-2.0
#include "stats/sequential.h"

#include <math.h>

#include "lib/macros.h"

/* Every second look doubles the runs, so that few looks cover a wide range. */
unsigned int sequential__next_look(unsigned int nr_runs, unsigned int max_runs)
{
	return min((unsigned int)lround(nr_runs * M_SQRT2), max_runs);
}

unsigned int sequential__nr_looks(unsigned int max_runs)
{
	unsigned int count = 1;

	for (unsigned int runs = FIRST_LOOK; runs < max_runs; count++)
		runs = sequential__next_look(runs, max_runs);
	return count;
}
