/* SPDX-License-Identifier: GPL-2.0 */
/* How far the machine may have moved between sides that were not recorded in alternation. */
#pragma once

#include "stats/series.h"

/* How far apart the sides were recorded. All zeros if they alternated, or if that is not known. */
struct separation {
	bool apart; /* All runs of one side came before those of the other. */
	bool other_host;
	double gap; /* Seconds from the middle of one side's runs to the middle of the other's. */
};

void design__allow_for_drift(struct design *design, const struct separation *separation);
