/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When an event takes too many samples in one timer tick, the kernel writes THROTTLE and stops it.
 * It writes UNTHROTTLE at the next tick, or when the thread next runs if it was switched out.
 */
#pragma once

#include "session/coverage/cadence.h"

/* One stretch of time without samples. */
struct throttle {
	uint64_t time;
	uint64_t length; /* UINT64_MAX if its end was not recorded. */
	double pace; /* The event's cost per nanosecond just before; 0 if not measured. */
	int32_t cpu; /* -1 if it was not recorded. */
};

struct event_throttles {
	uint32_t key; /* The event's index. */
	VECTOR(struct throttle) all;
};

/* One instance of an event, on one processor or in one thread. */
struct throttled_stream {
	struct stream_key {
		uint64_t id, evsel;
	} key;
	size_t open; /* The throttle whose end is still to come, as an index plus one; or 0. */
	uint64_t resumed; /* When the one before it ended; 0 if there was none. */
};

/* All zeros was never throttled. */
struct throttles {
	HASHMAP(struct event_throttles) events;
	HASHMAP(struct throttled_stream) streams;
};

/* Takes in a THROTTLE or UNTHROTTLE record. @cadence has seen the samples before it. */
void throttles__add(struct throttles *throttles, const struct evlist *evlist,
		    const struct record *record, const struct cadence *cadence);
void throttles__exit(struct throttles *throttles);

/* What is typical of an event's throttles, to stand in for what one of them does not tell. */
struct throttle_model {
	uint64_t tick; /* A throttle that is longer includes time when the thread did not run. */
	double length, pace;
};

/* @sampled is the cost of all the event's samples. @pace holds unless a throttle has its own. */
struct throttle_model throttle_model__fit(const struct event_throttles *event, double sampled,
					  double pace);
double throttle_model__cost(const struct throttle_model *model, const struct throttle *throttle);
