// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/fields.h"

#include <inttypes.h>

#include "session/trace/tracing.h"

enum { MAX_LISTED_FIELDS = 40 };

/* What one name means for one event. With neither of the first two, the event lacks it. */
struct selector {
	struct tep_format_field *field;
	bool whole_line;
	bool raw;
};

struct event_selectors {
	uint32_t key; /* The evsel's index. */
	struct tep_event *format; /* NULL if it is no tracepoint, or its format is missing. */
	struct selector *selectors; /* By name. */
};

struct worded_number {
	struct worded_key {
		uint64_t field, value;
	} key;
	uint32_t text;
};

struct field_reader {
	const struct strlist *names;
	const struct perf_header *header;
	struct profile *profile;
	HASHMAP(struct event_selectors) events;
	HASHMAP(struct worded_number) numbers; /* Printing a whole line to get one is slow. */
	struct trace_seq text;
	uint32_t *values;
	uint64_t nr_misfits;
};

struct field_reader *field_reader__new(const struct strlist *names,
				       const struct perf_header *header, struct profile *profile)
{
	struct field_reader *reader = xcalloc(1, sizeof(*reader));

	*reader = (struct field_reader){ .names = names, .header = header, .profile = profile };
	reader->values = xcalloc(names->len, sizeof(*reader->values));
	trace_seq_init(&reader->text);
	profile->nr_fields = names->len;
	return reader;
}

void field_reader__delete(struct field_reader *reader)
{
	if (!reader)
		return;
	vector__for_each(&reader->events, event)
		free(event->selectors);
	hashmap__exit(&reader->events);
	hashmap__exit(&reader->numbers);
	trace_seq_destroy(&reader->text);
	free(reader->values);
	free(reader);
}

static struct selector selector__parse(const char *name, struct tep_event *format)
{
	AUTO_FREE char *copy = xstrdup(name);
	AUTO_FREE char *full_name = xasprintf("%s:%s", format->system, format->name);
	struct selector selector = { .raw = ends_with(name, "/raw") };
	char *field = strrchr(copy, '.');

	if (selector.raw)
		*strrchr(copy, '/') = '\0';
	if (field) {
		*field++ = '\0';
		if (strcmp(copy, format->name) != 0 && strcmp(copy, full_name) != 0)
			return selector;
	}
	selector.whole_line = !strcmp(field ?: copy, "trace");
	selector.field = tep_find_any_field(format, field ?: copy);
	return selector;
}

static const struct event_selectors *field_reader__event(struct field_reader *reader,
							 uint32_t index)
{
	struct event_selectors *event = hashmap__findnew(&reader->events, &index);

	if (event->format)
		return event;
	event->format = perf_header__format(reader->header, index);
	if (event->format)
		event->selectors = xcalloc(reader->names->len, sizeof(*event->selectors));
	for (size_t i = 0; event->format && i < reader->names->len; i++)
		event->selectors[i] = selector__parse(reader->names->items[i], event->format);
	return event;
}

static const char *field_reader__print(struct field_reader *reader, struct tep_event *format,
				       struct tep_format_field *field,
				       const struct sample_parts *parts)
{
	trace_seq_reset(&reader->text);
	if (field)
		tep_field__print(field, parts->raw, parts->raw_size, &reader->text);
	else
		tep_event__print(format, parts->raw, parts->raw_size, &reader->text);
	trace_seq_terminate(&reader->text);
	return reader->text.buffer;
}

/* Where the event's line says NAME=WORD, as in prev_state=S, that word. Else 0. */
static uint32_t field_reader__word(struct field_reader *reader, struct tep_format_field *field,
				   const struct sample_parts *parts)
{
	const char *line = field_reader__print(reader, field->event, NULL, parts);
	AUTO_FREE char *lead = xasprintf("%s=", field->name);

	for (const char *at = line; (at = strstr(at, lead)); at++)
		if (at == line || at[-1] == ' ')
			return pool__add(&reader->profile->strings, at + strlen(lead),
					 strcspn(at + strlen(lead), " ,"));
	return 0;
}

static uint32_t field_reader__value(struct field_reader *reader, struct tep_event *format,
				    const struct selector *selector,
				    const struct sample_parts *parts)
{
	struct tep_format_field *field = selector->whole_line ? NULL : selector->field;
	unsigned long long number;

	if (field && !selector->raw &&
	    !(field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC)) &&
	    !tep_read_number_field(field, parts->raw, &number)) {
		struct worded_key key = { (uintptr_t)field, number };
		struct worded_number *worded = hashmap__findnew(&reader->numbers, &key);

		if (!worded->text)
			worded->text = field_reader__word(reader, field, parts);
		if (!worded->text)
			worded->text =
				pool__add_string(&reader->profile->strings,
						 field_reader__print(reader, format, field, parts));
		return worded->text;
	}
	return pool__add_string(&reader->profile->strings,
				field_reader__print(reader, format, field, parts));
}

uint32_t field_reader__read(struct field_reader *reader, const struct sample *sample)
{
	const struct event_selectors *event = field_reader__event(reader, sample->evsel);
	const struct sample_parts *parts = sample->parts;
	bool fits = event->format && parts &&
		    tep_event__fits(event->format, parts->raw, parts->raw_size);

	reader->nr_misfits += event->format && !fits;
	for (size_t i = 0; i < reader->names->len; i++) {
		const struct selector *selector = fits ? &event->selectors[i] : NULL;

		if (selector && (selector->field || selector->whole_line))
			reader->values[i] =
				field_reader__value(reader, event->format, selector, parts);
		else
			reader->values[i] = pool__add_string(&reader->profile->strings, "N/A");
	}
	return pool__add(&reader->profile->field_values, reader->values,
			 reader->names->len * sizeof(*reader->values));
}

uint32_t field_reader__none(struct field_reader *reader)
{
	for (size_t i = 0; i < reader->names->len; i++)
		reader->values[i] = pool__add_string(&reader->profile->strings, "N/A");
	return pool__add(&reader->profile->field_values, reader->values,
			 reader->names->len * sizeof(*reader->values));
}

static bool field_reader__knows(struct field_reader *reader, size_t name)
{
	for (uint32_t i = 0; i < reader->header->evlist.evsels.len; i++) {
		const struct event_selectors *event = field_reader__event(reader, i);

		if (event->format &&
		    (event->selectors[name].field || event->selectors[name].whole_line))
			return true;
	}
	return false;
}

static int field_reader__refuse(struct field_reader *reader, const char *name, struct error *err)
{
	CLEANUP(strlist__exit) struct strlist known = { 0 };

	vector__for_each(&reader->events, event)
		for (const struct tep_format_field *field =
			     event->format ? event->format->format.fields : NULL;
		     field && known.len < MAX_LISTED_FIELDS; field = field->next)
			if (!strlist__has(&known, field->name))
				strlist__add(&known, field->name);

	AUTO_FREE char *list = strlist__join(&known, ", ");

	return error__set(err, UNKNOWN_FIELD, "unknown sort key '%s': %s has %s%s", name,
			  reader->profile->path,
			  known.len ? "the tracepoint fields " : "no tracepoint fields", list);
}

int field_reader__check(struct field_reader *reader, struct error *err)
{
	for (size_t i = 0; i < reader->names->len; i++)
		if (!field_reader__knows(reader, i))
			return field_reader__refuse(reader, reader->names->items[i], err);
	if (reader->nr_misfits)
		strlist__printf(
			&reader->profile->warnings,
			"%s: %" PRIu64 " tracepoint samples lack their data, or it does not fit "
			"the recorded format, so their fields are N/A. Record again with -R",
			reader->profile->path, reader->nr_misfits);
	return 0;
}
