/* SPDX-License-Identifier: GPL-2.0 */
/* How much a cost changed, and whether that is more than noise. */
#pragma once

#include "lib/macros.h"

enum verdict {
	VERDICT_UNCLEAR,
	VERDICT_MORE,
	VERDICT_LESS,
	VERDICT_NEW,
	VERDICT_GONE,
	VERDICT_SAME
};

/* The level of every test, and the share of claims that may be false. */
#define SIGNIFICANCE 0.05

struct change {
	double old, new; /* The cost of a run. The new one is as corrected. */
	double measured_new; /* The same, as it was measured. */
	double change, low, high; /* 0.25 is 25% more; the 95% interval. NAN if old is 0. */
	double least_growth, most_growth; /* The same interval for new less old. Always there. */
	double p; /* NAN if there are too few samples for a test. */
	double q; /* The same, allowing for the other tests. */
	enum verdict verdict;
	bool is_certain; /* Exact counts without a spread: the interval is a point, and no test. */
};

/* Whether the cost is known to have changed. */
static inline bool change__is_clear(const struct change *change)
{
	return change->verdict != VERDICT_UNCLEAR && change->verdict != VERDICT_SAME;
}

const char *verdict__name(enum verdict verdict);

/* Sets q and the verdict of tests that were made together, by Benjamini and Hochberg's rule. */
void changes__decide(struct change *const *changes, size_t count);
