/* SPDX-License-Identifier: GPL-2.0 */
/* Which events of the profiles are compared. */
#pragma once

#include "lib/error.h"
#include "profile/profile.h"

#define NO_PARTNER UINT32_MAX

/* All zeros is the default. */
struct event_opts {
	struct strlist old_names, new_names; /* --pair-events: the Nth with the Nth. */
	bool levels_may_differ; /* The comparison allows for that, so it needs no warning. */
	bool keep_core_kinds; /* A hybrid processor's events are not summed. */
};

/* Takes OLD=NEW. */
int event_opts__add_pair(struct event_opts *opts, const char *text, struct error *err);
void event_opts__exit(struct event_opts *opts);

/*
 * For each event, the index of the first that it is summed with: the same one on another kind of
 * core, or else itself. The caller frees the array.
 */
uint32_t *events__group(const struct profile *profile, const struct event_opts *opts);
/* cycles:u for cpu_core/cycles/u. The caller frees it. */
char *event__name_without_core(const struct profile *profile, const struct profile_event *event);

/*
 * For each event of @other, the index of the one that leads its partner's group in @baseline; the
 * caller frees the array. The user's pairs go first. Other events pair by what they count: equal
 * names first, then in order, and last cpu-clock with task-clock. A dummy has no partner. Warns of
 * events that are left over, and of pairs that differ in what they exclude.
 */
uint32_t *events__pair(const struct profile *baseline, const struct profile *other,
		       const struct event_opts *opts, struct strlist *warnings);

/* Fails if --pair-events names an event that is not there. */
int event_opts__check(const struct event_opts *opts, struct profile *const *profiles,
		      size_t nr_profiles, struct error *err);
/* The error for profiles that have no event in common. */
int events__refuse(struct profile *const *profiles, size_t nr_profiles, struct error *err);
