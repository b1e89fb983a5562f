// SPDX-License-Identifier: GPL-2.0
#include "script/fields.h"

#include <strings.h>

#include "session/event-name.h"

#define WHO_AND_WHEN (FIELD_COMM | FIELD_TID | FIELD_CPU | FIELD_TIME | FIELD_EVENT)
#define DEFAULT_FIELDS (WHO_AND_WHEN | FIELD_PERIOD | FRAME_FIELDS)

static const struct field_def {
	const char *name;
	uint64_t recorded_as; /* 0 if every sample has it. */
	const char *record_option;
	enum field field;
	unsigned int profile_part; /* What a profile must not lack. */
} field_defs[] = {
	{ "comm", .field = FIELD_COMM, .profile_part = NEED_COMM },
	{ "pid", PERF_SAMPLE_TID, .field = FIELD_PID },
	{ "tid", PERF_SAMPLE_TID, .field = FIELD_TID },
	{ "cpu", PERF_SAMPLE_CPU, "--sample-cpu", .field = FIELD_CPU },
	{ "time", PERF_SAMPLE_TIME, "-T", .field = FIELD_TIME },
	{ "period", .field = FIELD_PERIOD },
	{ "event", .field = FIELD_EVENT },
	{ "trace", .field = FIELD_TRACE },
	{ "addr", PERF_SAMPLE_ADDR, "-d", .field = FIELD_ADDR },
	{ "ip", PERF_SAMPLE_IP, .field = FIELD_IP },
	{ "sym", PERF_SAMPLE_IP, .field = FIELD_SYM },
	{ "symoff", PERF_SAMPLE_IP, .field = FIELD_SYMOFF },
	{ "dso", PERF_SAMPLE_IP, .field = FIELD_DSO },
	{ "srcline", PERF_SAMPLE_IP, .field = FIELD_SRCLINE, .profile_part = NEED_LINE },
	{ "brstack", PERF_SAMPLE_BRANCH_STACK, "-b", .field = FIELD_BRSTACK },
};

#define field_defs__for_each(def)                                                                 \
	for (const struct field_def *def = field_defs; def < field_defs + ARRAY_SIZE(field_defs); \
	     def++)

static const char *const type_names[PERF_TYPE_MAX] = {
	[PERF_TYPE_HARDWARE] = "hw",	  [PERF_TYPE_SOFTWARE] = "sw",
	[PERF_TYPE_TRACEPOINT] = "trace", [PERF_TYPE_RAW] = "raw",
	[PERF_TYPE_BREAKPOINT] = "break",
};

static int field_choice__add(struct field_choice *choice, const char *word, struct error *err)
{
	bool removes = *word == '-';

	word += removes || *word == '+';
	field_defs__for_each(def) {
		if (strcasecmp(word, def->name) != 0)
			continue;
		*(removes ? &choice->removed : &choice->added) |= def->field;
		*(removes ? &choice->added : &choice->removed) &= ~def->field;
		return 0;
	}
	error__printf(err, "unknown field '%s': choose from", word);
	field_defs__for_each(def)
		error__append(err, "%s %s", def == field_defs ? "" : ",", def->name);
	return -EINVAL;
}

static int field_choice__parse(struct field_choice *choice, const char *list, struct error *err)
{
	AUTO_FREE char *words = xstrdup(list);
	char *rest, *word = strtok_r(words, ", ", &rest);
	int ret = 0;

	if (!word || !strchr("+-", *word))
		*choice = (struct field_choice){ .replaces_default = true };
	for (; word && !ret; word = strtok_r(NULL, ", ", &rest))
		ret = field_choice__add(choice, word, err);
	return ret;
}

void fields__list(struct strlist *names)
{
	for (size_t i = 0; i < ARRAY_SIZE(field_defs); i++)
		strlist__add(names, field_defs[i].name);
}

int field_opts__parse(struct field_opts *opts, const char *text, struct error *err)
{
	const char *colon = strchr(text, ':');
	int ret = 0;

	if (!colon) {
		if (!text[strspn(text, ", ")])
			return error__set(err, -EINVAL, "it names no field");
		for (size_t type = 0; !ret && type < PERF_TYPE_MAX; type++)
			ret = field_choice__parse(&opts->by_type[type], text, err);
		return ret;
	}

	AUTO_FREE char *name = xstrndup(text, colon - text);

	for (size_t type = 0; type < PERF_TYPE_MAX; type++)
		if (type_names[type] && !strcasecmp(name, type_names[type]))
			return field_choice__parse(&opts->by_type[type], colon + 1, err);
	return error__set(err, -EINVAL,
			  "unknown type of event '%s': choose from hw, sw, trace, raw, break",
			  name);
}

static unsigned int field_choice__apply(const struct field_choice *choice, unsigned int usual)
{
	return ((choice->replaces_default ? 0 : usual) | choice->added) & ~choice->removed;
}

unsigned int field_opts__possible(const struct field_opts *opts)
{
	unsigned int fields = 0;

	for (size_t type = 0; type < PERF_TYPE_MAX; type++)
		fields |= field_choice__apply(&opts->by_type[type], DEFAULT_FIELDS | FIELD_TRACE);
	return fields;
}

static bool script_event__lacks(const struct script_event *event, const struct field_def *def)
{
	/* A profile's addresses need not be counted from where its functions' are. */
	if (event->profile &&
	    (def->field == FIELD_SYMOFF || event->profile->lacks & def->profile_part))
		return true;
	return def->recorded_as & ~event->attr.sample_type;
}

static int script_event__refuse(const struct script_event *event, const struct field_def *def,
				struct error *err)
{
	error__printf(err, "%s: the samples of %s have no %s; take it out of -F", event->path,
		      event->name, def->name);
	if (def->record_option && !event->profile)
		error__append(err, ", or record with %s", def->record_option);
	return -EINVAL;
}

int field_opts__choose(const struct field_opts *opts, const struct script_event *event,
		       bool shows_stack, unsigned int *fields, struct error *err)
{
	uint32_t type = event->attr.type;
	/* Each other PMU has a number of its own, and its events are given raw. */
	const struct field_choice *choice =
		&opts->by_type[type == PERF_TYPE_HW_CACHE ? PERF_TYPE_HARDWARE :
			       type < PERF_TYPE_MAX	  ? type :
							    PERF_TYPE_RAW];
	unsigned int usual = DEFAULT_FIELDS;

	if (type == PERF_TYPE_TRACEPOINT)
		usual = WHO_AND_WHEN | FIELD_TRACE | (shows_stack ? FRAME_FIELDS : 0);
	*fields = field_choice__apply(choice, usual);
	field_defs__for_each(def) {
		if (!script_event__lacks(event, def))
			continue;
		if (choice->added & def->field && !event->is_dummy)
			return script_event__refuse(event, def, err);
		*fields &= ~def->field;
	}
	if (!choice->replaces_default || event->is_dummy)
		return 0;
	if (*fields & (FRAME_FIELDS | FIELD_SRCLINE) && !(*fields & FIELD_IP))
		return error__set(err, -EINVAL, "-F: sym, symoff, dso and srcline need ip as well");
	if (*fields & FIELD_SYMOFF && !(*fields & FIELD_SYM))
		return error__set(err, -EINVAL, "-F: symoff needs sym as well");
	return 0;
}
