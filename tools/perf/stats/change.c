// SPDX-License-Identifier: GPL-2.0
#include "stats/change.h"

#include <math.h>

#include "lib/vector.h"

const char *verdict__name(enum verdict verdict)
{
	static const char *const names[] = { "unclear", "more", "less", "new", "gone", "same" };

	return names[verdict];
}

static enum verdict change__direction(const struct change *change)
{
	if (change->old == change->new)
		return VERDICT_SAME;
	if (!change->old)
		return VERDICT_NEW;
	if (!change->new)
		return VERDICT_GONE;
	return change->new > change->old ? VERDICT_MORE : VERDICT_LESS;
}

static int change__cmp_p(const void *left, const void *right, void *unused)
{
	const struct change *a = *(struct change *const *)left, *b = *(struct change *const *)right;

	return compare(a->p, b->p);
}

void changes__decide(struct change *const *changes, size_t count)
{
	VECTOR(struct change *) tested = { 0 };
	double q = 1;

	for (size_t i = 0; i < count; i++) {
		changes[i]->q = NAN;
		changes[i]->verdict = VERDICT_UNCLEAR;
		if (changes[i]->is_certain) {
			changes[i]->verdict = change__direction(changes[i]);
			changes[i]->q = changes[i]->verdict == VERDICT_SAME;
		} else if (!isnan(changes[i]->p)) {
			vector__push(&tested, changes[i]);
		}
	}
	vector__sort(&tested, change__cmp_p, NULL);
	for (size_t rank = tested.len; rank; rank--) {
		struct change *change = tested.items[rank - 1];

		change->q = q = fmin(q, change->p * (double)tested.len / (double)rank);
		if (q < SIGNIFICANCE)
			change->verdict = change__direction(change);
	}
	vector__exit(&tested);
}
