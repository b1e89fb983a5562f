/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The states that something has had, as a list from the latest. An era never changes, so histories
 * may share their past. Shortcuts, spaced as the digits of a skew binary number, make a search
 * logarithmic: a thread may be renamed, or an address mapped, a million times.
 */
#pragma once

#include "lib/macros.h"

/* The first member of whatever has a history. */
struct era {
	uint64_t from;
	const struct era *older;
	const struct era *shortcut; /* To an era `span` steps older, or past the end. */
	uint64_t earliest; /* Of the eras that the shortcut leaves behind, this one included. */
	size_t span;
};

/* A new era on top of @older, which may be NULL, and need not have begun earlier. */
static inline struct era era__after(const struct era *older, uint64_t from)
{
	const struct era *next = older ? older->shortcut : NULL;

	if (!next || next->span != older->span)
		return (struct era){ from, older, older, from, 1 };

	uint64_t earliest = min(older->earliest, next->earliest);

	return (struct era){ from, older, next->shortcut, min(from, earliest), 2 * next->span + 1 };
}

/* The latest era that had begun at @time, or NULL. Lowers @until to when a later one begins. */
static inline const void *era__at(const struct era *era, uint64_t time, uint64_t *until)
{
	while (era && era->from > time) {
		bool skips = era->earliest > time;

		*until = min(*until, skips ? era->earliest : era->from);
		era = skips ? era->shortcut : era->older;
	}
	return era;
}
