// SPDX-License-Identifier: GPL-2.0
#include "ui/json/coverage.h"

#include <math.h>

static json_t *json__known_count(uint64_t count)
{
	return count ? json__count(count) : json_null();
}

static json_t *json__event_coverage(const struct profile *profile,
				    const struct profile_event *event)
{
	const struct event_coverage *coverage = &event->coverage;
	double whole = (coverage->sampled + event_coverage__missed(coverage)) ?: 1;
	json_t *object = json_object(), *excludes = json_array();

	if (event->excludes & EXCLUDES_USER)
		json__append(excludes, json_string("user"));
	if (event->excludes & EXCLUDES_KERNEL)
		json__append(excludes, json_string("kernel"));
	json__set(object, "name", json__text(profile__string(profile, event->name)));
	json__set(object, "excludes", excludes);
	json__set(object, "rate", json__real(coverage->rate ?: NAN));
	json__set(object, "lost", json__real(coverage->lost / whole));
	json__set(object, "throttled", json__real(coverage->throttled / whole));
	json__set(object, "multiplexed", json__real(coverage->multiplexed / whole));
	json__set(object, "scale", json__real(event_coverage__scale(coverage)));
	return object;
}

json_t *json__coverage(const struct profile *profile)
{
	const struct run_coverage *coverage = &profile->coverage;
	const struct command_times *times = &coverage->times;
	json_t *object = json_object(), *events = json_array();

	vector__for_each(&profile->events, event)
		if (!event->dummy)
			json__append(events, json__event_coverage(profile, event));
	json__set(object, "runs", json__count(run_coverage__nr_runs(coverage)));
	json__set(object, "host",
		  coverage->host ? json__text(profile__string(profile, coverage->host)) :
				   json_null());
	json__set(object, "date", json__known_count(coverage->date / 1000000000));
	json__set(object, "wall_time", json__known_count(times->wall));
	json__set(object, "user_time", times->wall ? json__count(times->user) : json_null());
	json__set(object, "system_time", times->wall ? json__count(times->system) : json_null());
	json__set(object, "lost_samples", json__count(profile->lost));
	json__set(object, "events", events);
	return object;
}
