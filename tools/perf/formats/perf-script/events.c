// SPDX-License-Identifier: GPL-2.0
#include "formats/perf-script/events.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <math.h>

#include "profile/builder.h"
#include "profile/cpu-time.h"
#include "profile/scale.h"

#define MODIFIERS "ukhIGHpPSDWebR"
/* What folded stacks call their event, too. */
#define UNNAMED_EVENT "samples"

enum { NSEC_PER_SEC = 1000000000 };

/* The events that have a unit or a second name, as evsel__counts() and evsel__unit() give them. */
static const struct known_event {
	const char *counts, *alias, *unit;
} known_events[] = {
	{ "cpu-clock", "", "nanoseconds" },
	{ "task-clock", "", "nanoseconds" },
	{ "bpf-output", "offcpu-time", "nanoseconds" },
	{ WALL_CLOCK_EVENT, "", "nanoseconds" },
	{ OFF_CPU_EVENT, "", "nanoseconds" },
	{ "cycles", "cpu-cycles", "cycles" },
	{ "bus-cycles", "", "cycles" },
	{ "ref-cycles", "", "cycles" },
	{ "stalled-cycles-frontend", "idle-cycles-frontend", "cycles" },
	{ "stalled-cycles-backend", "idle-cycles-backend", "cycles" },
	{ "instructions", "", "instructions" },
	{ "branches", "branch-instructions", "events" },
	{ "page-faults", "faults", "events" },
	{ "context-switches", "cs", "events" },
	{ "cpu-migrations", "migrations", "events" },
	{ "", UNNAMED_EVENT, PLAIN_COUNTS },
};

/* Cuts the modifiers off cycles:ppp or cpu/cycles/u, and returns what they exclude. */
static uint8_t take_modifiers(char *name)
{
	char *slash = strrchr(name, '/'), *colon = strrchr(slash ?: name, ':');
	char *letters = colon ? colon + 1 : slash ? slash + 1 : NULL;
	uint8_t excludes = 0;

	if (!letters || letters[strspn(letters, MODIFIERS)])
		return 0;
	if (strpbrk(letters, "ukh"))
		excludes = (strchr(letters, 'u') ? 0 : EXCLUDES_USER) |
			   (strchr(letters, 'k') ? 0 : EXCLUDES_KERNEL);
	letters[-1] = '\0';
	return excludes;
}

/* Leaves cycles of both cycles/period=9 and cpu/cycles,period=9. */
static char *without_terms(char *name)
{
	char *slash = strchr(name, '/');

	if (!slash)
		return name;

	char *term = slash + 1, *end = term + strcspn(term, "=,/");

	if (starts_with(term, "event=") || starts_with(term, "config="))
		return name;
	if (*end == '=' || end == term || starts_with(term, "no-") ||
	    starts_with(term, "overwrite")) {
		*slash = '\0';
		return name;
	}
	*end = '\0';
	return term;
}

static struct profile_event profile__describe_event(struct profile *profile, const char *name)
{
	struct pool *strings = &profile->strings;
	AUTO_FREE char *copy = xstrdup(name);
	struct profile_event event = { .name = pool__add_string(strings, name),
				       .excludes = take_modifiers(copy) };
	const char *counts, *unit = "events";
	char *base;

	if (starts_with(name, "cpu_") && strchr(name, '/'))
		event.core_kind = pool__add(strings, name, strcspn(name, "/"));
	counts = base = without_terms(copy);
	if (base != copy)
		event.excludes |= take_modifiers(base);
	for (size_t i = 0; i < ARRAY_SIZE(known_events); i++) {
		const struct known_event *known = &known_events[i];

		if (*base && (!strcmp(base, known->counts) || !strcmp(base, known->alias))) {
			counts = known->counts;
			unit = known->unit;
		}
	}
	event.counts = pool__add_string(strings, counts);
	if (*base == 'r' && base[1] && !base[1 + strspn(base + 1, "0123456789abcdefABCDEF")])
		event.counts = pool__printf(strings, "raw 0x%llx", strtoull(base + 1, NULL, 16));
	event.unit = pool__add_string(strings, unit);
	event.dummy = !strcmp(counts, "dummy");
	return event;
}

static uint32_t text_events__add(struct text_events *events, struct substring name)
{
	struct profile *profile = events->profile;
	uint32_t key = pool__add(&profile->strings, name.text, name.len);
	uint32_t index = hashmap__id(&events->list, &key);

	if (index == profile->events.len) {
		struct profile_event event =
			profile__describe_event(profile, profile__string(profile, key));
		const char *counts = profile__string(profile, event.counts);

		events->list.items[index].is_tracepoint =
			strchr(counts, ':') && !starts_with(counts, "mem:");
		vector__push(&profile->events, event);
	}
	return index;
}

/* The value that follows @label. The header leaves out those that are 0. */
static uint64_t attr_value(const char *line, const char *label)
{
	const char *at = strstr(line, label);

	return at ? strtoull(at + strlen(label), NULL, 0) : 0;
}

static void text_events__read_attr(struct text_events *events, const char *line)
{
	struct profile *profile = events->profile;
	const char *end = strstr(line, ", ") ?: line + strlen(line);
	uint32_t index = text_events__add(events, (struct substring){ line, end - line });
	struct profile_event *event = &profile->events.items[index];
	uint64_t period = attr_value(end, "sample_freq } = ");

	if (!attr_value(end, ", freq = "))
		events->list.items[index].period = period;
	else if (period && other_cpu_clock(profile__string(profile, event->counts)))
		events->list.items[index].period = NSEC_PER_SEC / period;
	event->excludes |= (attr_value(end, ", exclude_user = ") ? EXCLUDES_USER : 0) |
			   (attr_value(end, ", exclude_kernel = ") ? EXCLUDES_KERNEL : 0);
	if (attr_value(end, ", type = ") == PERF_TYPE_RAW && !event->core_kind &&
	    !strstr(end, "config1 }"))
		event->counts = pool__printf(&profile->strings, "raw 0x%" PRIx64,
					     attr_value(end, ", config = "));
}

void text_events__read_header(struct text_events *events, const char *line)
{
	static const char event[] = "# event : name = ", host[] = "# hostname : ";

	if (starts_with(line, event))
		text_events__read_attr(events, line + strlen(event));
	else if (starts_with(line, host))
		events->profile->coverage.host =
			pool__add_string(&events->profile->strings, line + strlen(host));
}

uint32_t text_events__find(struct text_events *events, const struct sample_head *head)
{
	const struct profile *profile = events->profile;

	if (head->fields & HEAD_EVENT)
		return text_events__add(events, head->event);
	if (profile->events.len == 1 ||
	    (profile->events.len == 2 && profile->events.items[1].dummy))
		return 0;
	return text_events__add(events, (struct substring){ UNNAMED_EVENT, strlen(UNNAMED_EVENT) });
}

/* Only `perfdelta script` prints fractions, for folded stacks that have them. */
static void text_events__add_decimal(struct text_events *events, uint32_t index)
{
	uint64_t *sum = &events->list.items[index].period_sum;

	events->profile->events.items[index].decimals++;
	*sum = min(*sum, UINT64_MAX / 10) * 10;
	vector__for_each(&events->profile->samples, sample) {
		if (sample->key.event == index) {
			sample->cost.period *= 10;
			sample->cost.squares *= 100;
		}
	}
}

long double text_events__period(struct text_events *events, uint32_t index,
				const struct sample_head *head)
{
	struct profile_event *event = &events->profile->events.items[index];
	struct text_event *own = &events->list.items[index];
	long double period = head->fields & HEAD_PERIOD ? head->period : own->period ?: 1;

	/* A number of samples must not pass for one of nanoseconds or cycles. */
	if (!own->has_samples && !(head->fields & HEAD_PERIOD) && !own->period &&
	    !own->is_tracepoint)
		event->unit = pool__add_string(&events->profile->strings, PLAIN_COUNTS);
	own->has_samples = true;
	if (likely(!event->decimals && period <= UINT64_MAX && period == (uint64_t)period))
		return period;
	period *= power_of_ten(event->decimals);
	while (event->decimals < MAX_DECIMALS && fabsl(period - roundl(period)) > period * 1e-18L) {
		text_events__add_decimal(events, index);
		period *= 10;
	}
	return roundl(period);
}

void text_events__finish(struct text_events *events, double lost_ratio)
{
	struct profile *profile = events->profile;
	AUTO_FREE uint32_t *new_indexes = xcalloc(profile->events.len, sizeof(*new_indexes));
	uint32_t kept = 0;

	for (size_t i = 0; i < profile->events.len; i++) {
		const struct text_event *own = &events->list.items[i];
		struct profile_event event = profile->events.items[i];

		if (!own->has_samples)
			continue;
		event.dummy = false;
		event.coverage.sampled =
			(double)own->period_sum / (double)power_of_ten(event.decimals);
		event.coverage.lost = event.coverage.sampled * lost_ratio;
		new_indexes[i] = kept;
		profile->events.items[kept++] = event;
	}
	profile->events.len = kept;
	vector__for_each(&profile->samples, sample)
		sample->key.event = new_indexes[sample->key.event];
}
