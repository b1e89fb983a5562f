// SPDX-License-Identifier: GPL-2.0
#include "stats/exact.h"

#include <math.h>

#include "stats/estimate.h"
#include "stats/numeric.h"

/* Of the costs of one side's runs. */
struct moments {
	double count, mean;
	double squares; /* The sum of the squared distances from the mean. */
};

/* Adds @count runs of one cost. By Welford's method, equal costs leave no rounding error. */
static void moments__add(struct moments *moments, double cost, double count)
{
	double distance = cost - moments->mean;

	if (!count)
		return;
	moments->count += count;
	moments->mean += distance * (count / moments->count);
	moments->squares += count * distance * (cost - moments->mean);
}

/* As in Welch's test. A side with a single run is taken to vary as the other does. */
static struct uncertainty moments__welch(const struct moments *sides, unsigned int nr_looks)
{
	double variance = 0, squares = 0;

	for (int side = OLD; side <= NEW; side++) {
		const struct moments *own = &sides[side], *other = &sides[!side];

		if (own->count == 1)
			return (struct uncertainty){ other->squares / (other->count - 1) *
							     (1 + 1 / other->count),
						     other->count - 1, .nr_looks = nr_looks };

		double part = own->squares / (own->count - 1) / own->count;

		variance += part;
		squares += square(part) / (own->count - 1);
	}
	return (struct uncertainty){ variance, square(variance) / squares, .nr_looks = nr_looks };
}

struct change judge_exact(const struct design *design, const struct sparse_costs *costs)
{
	struct moments sides[2] = { 0 };

	for (size_t i = 0; i < costs->len; i++) {
		size_t run = sparse_costs__run(costs, i);

		moments__add(&sides[run >= design->nr_runs[OLD]],
			     (double)costs->costs[i].period / design->divisors[run], 1);
	}
	for (int side = OLD; side <= NEW; side++)
		moments__add(&sides[side], 0, (double)design->nr_runs[side] - sides[side].count);

	double old = sides[OLD].mean, new = sides[NEW].mean, base = old ?: NAN;
	bool is_certain = !sides[OLD].squares && !sides[NEW].squares;
	struct estimate growth = { new - old, .p = NAN };

	if (!is_certain)
		growth = estimate__by_t(new - old, moments__welch(sides, design->nr_looks));

	double least = fmax(growth.shift - growth.half_width, -old);
	double most = growth.shift + growth.half_width;

	return (struct change){ old,
				new,
				.measured_new = new,
				.change = growth.shift / base,
				.low = least / base,
				.high = most / base,
				.least_growth = least,
				.most_growth = most,
				.p = growth.p,
				.q = NAN,
				.is_certain = is_certain };
}
