// SPDX-License-Identifier: GPL-2.0
#include "profile/branches.h"

#include <math.h>

void timing__add(struct timing *sum, const struct timing *timing)
{
	for (uint64_t i = 0; i < timing->count && sum->count + i < NR_SPARKS; i++)
		sum->first[sum->count + i] = timing->first[i];
	sum->count += timing->count;
	sum->cycles += timing->cycles;
}

double timing__average(const struct timing *timing)
{
	return timing->cycles ? (double)timing->cycles / (double)timing->count : NAN;
}

void branches__delete(struct branches *branches)
{
	if (!branches)
		return;
	hashmap__exit(&branches->blocks);
	hashmap__exit(&branches->streams);
	pool__exit(&branches->paths);
	free(branches);
}
