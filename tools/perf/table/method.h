/* SPDX-License-Identifier: GPL-2.0 */
/* The ways to compare a row's two costs: -c. */
#pragma once

#include "lib/error.h"
#include "lib/strlist.h"

struct share {
	uint64_t period;
	uint64_t total; /* What 100% is on its side. */
};

static inline double share__percent(const struct share *share)
{
	return share->total ? 100.0 * (double)share->period / (double)share->total : 0;
}

/* As "%.2f%%" or "%+.2f%%" would, but many times as fast. */
void percent__format(double percent, bool with_plus, char *text, size_t size);

struct operands {
	struct share old, new;
	bool shares_only; /* The periods are in different units. */
	unsigned int decimals; /* Of both, if they are in one unit. */
	size_t old_runs, new_runs; /* The periods are sums over so many. */
	int64_t old_weight, new_weight;
};

struct method {
	const char *name, *header;
	unsigned int width;
	bool weighted; /* It takes :W1,W2. */
	bool judges; /* It has columns of its own, for a change, its interval and a verdict. */
	bool by_block; /* It compares the program blocks of a row, and has no value for the row. */
	bool by_magnitude; /* Rows are ordered without regard to the sign. */
	double unchanged, notable; /* Its value for no change, and a distance from that to mark. */
	double (*value)(const struct operands *operands); /* NAN if there is none. */
	void (*format)(const struct operands *operands, char *text, size_t size);
	void (*formula)(const struct operands *operands, char *text, size_t size);
};

/* All zeros is delta-abs. */
struct compute {
	const struct method *method;
	int64_t old_weight, new_weight;
};

void methods__list(struct strlist *names);
/* Takes delta, delta-abs, ratio, wdiff:W1,W2, change or cycles. */
int compute__parse(struct compute *compute, const char *text, struct error *err);
const struct method *compute__method(const struct compute *compute);

/* In percentage points. */
double operands__delta(const struct operands *operands);
/* Of a run's periods. NAN if the old one is 0. */
double operands__ratio(const struct operands *operands);
