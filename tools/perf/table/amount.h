/* SPDX-License-Identifier: GPL-2.0 */
/* Costs and changes as people read them. */
#pragma once

#include "hist/hists.h"
#include "stats/change.h"

/* Returned by value, so that it can stand in a call of printf(). Plain ASCII. */
struct phrase {
	char text[96];
};

/* From +1000% on, a change is easier to read as a factor. */
#define MANY_TIMES 10

struct unit {
	const char *name; /* nanoseconds, bytes, cycles and so on. */
	unsigned int decimals;
};

static inline struct unit hists__unit(const struct hists *hists)
{
	return (struct unit){ hists->unit, hists->decimals };
}

/* Three digits: 273 ms, 1.50 MiB or, with no word for what is counted, 12.3 M. */
struct phrase unit__amount(struct unit unit, double period);
/* 1.31 s -> 1.45 s, or with @per, 13.1 -> 40.0 us/request. The caller frees it. */
char *unit__transition(struct unit unit, const struct change *change, const char *per);

/* +200% and [+184%, +217%], or 175x and [92x, 330x]. Empty where there is none. */
struct phrase change__percent(const struct change *change);
struct phrase change__interval(const struct change *change);
/* Both of those: +200% [+184%, +217%]. */
struct phrase change__figures(const struct change *change);
/* Every digit of a count. A mean that is not whole has at least three. */
struct phrase count__phrase(double count);
/* 1000 -> 2000, or one figure if they are equal. */
struct phrase count__transition(double old, double new);
/* 40 seconds, 5 minutes, 3 days. */
struct phrase seconds__span(double seconds);
/* 273 ms, or 12.3 M cycles. The caller frees it. */
char *unit__quantity(struct unit unit, double period);
