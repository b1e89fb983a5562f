// SPDX-License-Identifier: GPL-2.0
/* What an event counts. The format has no units, so they are told from the events' names. */
#include <strings.h>

#include "formats/callgrind/reader.h"

/* What valgrind counts as it simulates the program. */
static const char *const exact_events[] = {
	"Ir",	"Dr",	"Dw",	    "I1mr",    "D1mr",	  "D1mw",    "ILmr",	"DLmr", "DLmw",
	"I2mr", "D2mr", "D2mw",	    "ILdmr",   "DLdmr",	  "DLdmw",   "Bc",	"Bcm",	"Bi",
	"Bim",	"Ge",	"sysCount", "AcCost1", "SpLoss1", "AcCost2", "SpLoss2",
};

/* The first whose word is in an event's name or long name gives its unit. */
static const struct unit_word {
	const char *word, *unit;
	uint64_t scale;
} unit_words[] = {
	{ "ns", "nanoseconds", 1 },
	{ "nanoseconds", "nanoseconds", 1 },
	{ "10ns", "nanoseconds", 10 },
	{ "us", "nanoseconds", 1000 },
	{ "µs", "nanoseconds", 1000 },
	{ "microseconds", "nanoseconds", 1000 },
	{ "ms", "nanoseconds", 1000000 },
	{ "milliseconds", "nanoseconds", 1000000 },
	{ "wall_time", "nanoseconds", 1000 }, /* These two are ruby-prof's. */
	{ "process_time", "nanoseconds", 1000 },
	{ "bytes", "bytes", 1 },
	{ "memory", "bytes", 1 },
};

static bool is_exact(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(exact_events); i++)
		if (!strcmp(name, exact_events[i]))
			return true;
	return false;
}

static const struct unit_word *unit_word__find(const char *description)
{
	AUTO_FREE char *copy = xstrdup(description);

	for (char *rest = copy, *word; (word = strsep(&rest, " \t()"));)
		for (size_t i = 0; i < ARRAY_SIZE(unit_words); i++)
			if (!strcasecmp(word, unit_words[i].word))
				return &unit_words[i];
	return NULL;
}

static struct unit_word callgrind_reader__unit(const struct callgrind_reader *reader, uint32_t id)
{
	const char *name = profile__string(reader->profile, id);
	const typeof(*reader->long_names.items) *described =
		hashmap__find(&reader->long_names, &id);
	const struct unit_word *found = unit_word__find(name);

	if (is_exact(name))
		return (struct unit_word){ name, strcmp(name, "Ir") ? "events" : "instructions",
					   1 };
	if (!found && described)
		found = unit_word__find(profile__string(reader->profile, described->text));
	if (!found && reader->producer == BY_XDEBUG && !strcmp(name, "Time"))
		found = unit_word__find("us");
	return found ? *found : (struct unit_word){ name, PLAIN_COUNTS, 1 };
}

void callgrind_reader__describe_event(struct callgrind_reader *reader, char *text)
{
	const char *long_name = strchr(text, ':');
	uint32_t name = pool__add(&reader->profile->strings, text, strcspn(text, " \t:="));

	if (long_name)
		hashmap__findnew(&reader->long_names, &name)->text =
			builder__string(&reader->builder, long_name + 1);
}

static uint32_t callgrind_reader__findnew_event(struct callgrind_reader *reader, const char *name)
{
	struct profile *profile = reader->profile;
	uint32_t id = builder__string(&reader->builder, name);

	vector__for_each(&profile->events, event)
		if (event->name == id)
			return event - profile->events.items;

	struct unit_word unit = callgrind_reader__unit(reader, id);
	bool is_sampled = !strcmp(name, "Hits"); /* By gperftools. */

	vector__push(&reader->events, { .scale = unit.scale });
	vector__push(&profile->events, { .name = id,
					 .counts = id,
					 .unit = builder__string(&reader->builder, unit.unit),
					 .exact = is_exact(name),
					 .estimated = !is_exact(name) && !is_sampled,
					 .is_default = !profile->events.len });
	return profile->events.len - 1;
}

void callgrind_reader__read_events(struct callgrind_reader *reader, char *text)
{
	reader->columns.len = 0;
	for (char *name; !reader->fault && (name = strsep(&text, " \t"));) {
		if (!*name)
			continue;

		uint32_t event = callgrind_reader__findnew_event(reader, name);

		if (event == MAX_CALLGRIND_EVENTS)
			callgrind_reader__fail(reader, "brings the events to more than 64");
		vector__for_each(&reader->columns, column)
			if (*column == event)
				callgrind_reader__fail(reader, "names an event twice");
		vector__push(&reader->columns, event);
	}
	if (!reader->columns.len)
		callgrind_reader__fail(reader, "names no event");
	/* cachegrind names its command, but has no line for version or creator. */
	else if (!reader->producer && !reader->has_version && reader->part.thread.comm &&
		 reader->profile->events.items[0].exact)
		reader->producer = BY_CACHEGRIND;
}

struct cost callgrind_reader__cost(const struct callgrind_reader *reader, uint32_t event,
				   uint64_t value)
{
	if (reader->profile->events.items[event].exact)
		return cost__exact(value);
	return cost__spread(value, value * reader->events.items[event].scale);
}
