// SPDX-License-Identifier: GPL-2.0
#include "session/trace/tracing.h"

#include <pthread.h>

#include "lib/alloc.h"
#include "lib/trial-run.h"
#include "session/evsel.h"

static const char magic[] = "\027\010\104tracing";

/* libtraceevent's parser keeps its place in globals. */
static pthread_mutex_t parser_lock = PTHREAD_MUTEX_INITIALIZER;

/* A format that does not parse leaves just its own event without fields. */
static void parse_formats(struct tep_handle *tep, struct cursor *c, const char *system)
{
	for (uint32_t left = cursor__u32(c); left && !c->overrun; left--) {
		struct cursor format = cursor__slice(c, cursor__u64(c));

		if (format.size)
			tep_parse_event(tep, (const char *)format.data, format.size, system);
	}
}

/* Strings that are constant in the kernel are traced as pointers. This table gives their text. */
static void parse_constant_strings(struct tep_handle *tep, struct cursor *c)
{
	struct cursor table = cursor__slice(c, cursor__u32(c));

	if (table.size) {
		AUTO_FREE char *text = xstrndup((const char *)table.data, table.size);

		tep_parse_printk_formats(tep, text);
	}
}

static void parse_sections(struct tep_handle *tep, struct cursor *c)
{
	/* The layouts of ftrace's own buffer pages and event headers, which perf does not use. */
	for (int i = 0; i < 2; i++) {
		cursor__string(c);
		cursor__bytes(c, cursor__u64(c));
	}
	parse_formats(tep, c, "ftrace");
	for (uint32_t left = cursor__u32(c); left && !c->overrun; left--)
		parse_formats(tep, c, cursor__string(c));
	cursor__bytes(c, cursor__u32(c)); /* kallsyms, long since left empty */
	parse_constant_strings(tep, c);
}

enum { PARSING_MS = 10000 };

struct trial {
	struct tep_handle *tep;
	struct cursor data;
};

static void trial__run(void *context)
{
	struct trial *trial = context;

	parse_sections(trial->tep, &trial->data);
	tep_free(trial->tep);
}

struct tep_handle *tracing_data__parse(struct cursor data)
{
	const uint8_t *start = cursor__bytes(&data, strlen(magic));

	if (!start || memcmp(start, magic, strlen(magic)) != 0)
		return NULL;
	cursor__string(&data); /* The version. */

	bool big_endian = cursor__u8(&data);
	uint8_t long_size = cursor__u8(&data);

	if (long_size != 4 && long_size != 8)
		return NULL;

	struct tep_handle *tep = allocated(tep_alloc());

	data.swap = big_endian != is_big_endian(false);
	tep_set_file_bigendian(tep, big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(tep, long_size);
	cursor__u32(&data); /* The page size. */

	pthread_mutex_lock(&parser_lock);
	tep_set_loglevel(TEP_LOG_NONE);
	/* Its parser crashes on some damaged formats, which only it could tell from good ones. */
	if (survives_trial_run(trial__run, &(struct trial){ tep, data }, PARSING_MS))
		parse_sections(tep, &data);
	else
		data.overrun = true;
	pthread_mutex_unlock(&parser_lock);
	if (!data.overrun)
		return tep;
	tep_free(tep);
	return NULL;
}

/*
 * libtraceevent guesses from the data whether an array is text, and after one byte outside ASCII
 * never prints it as text again. So the type decides, and libtraceevent gets only the others.
 */
static bool tep_field__is_text(const struct tep_format_field *field)
{
	return field->flags & TEP_FIELD_IS_STRING && strstr(field->type, "char") &&
	       !strstr(field->type, "unsigned");
}

void tep_field__print(struct tep_format_field *field, const uint8_t *raw, size_t size,
		      struct trace_seq *text)
{
	struct raw_span contents = tep_field__contents(field, raw, size);
	int event_flags = field->event->flags;
	unsigned long flags = field->flags;

	if (tep_field__is_text(field)) {
		trace_seq_printf(text, "%.*s", (int)contents.size, raw + contents.start);
		return;
	}
	/* Or it would print the field as the print format does. */
	if (!tep_event__can_print(field->event, raw, size))
		field->event->flags |= (int)TEP_EVENT_FL_FAILED;
	field->flags &= ~TEP_FIELD_IS_STRING;
	tep_print_field_content(text, (void *)raw, (int)size, field);
	field->flags = flags;
	field->event->flags = event_flags;
}

void tep_event__print(struct tep_event *event, const uint8_t *raw, size_t size,
		      struct trace_seq *text)
{
	struct tep_record record = { .data = (void *)raw, .size = (int)size };
	int flags = event->flags;

	if (tep_event__can_print(event, raw, size)) {
		tep_print_event(event->tep, text, &record, "%s", TEP_PRINT_INFO);
		return;
	}
	/* This spares each field an audit of its own. */
	event->flags |= (int)TEP_EVENT_FL_FAILED;
	trace_seq_puts(text, "[FAILED TO PARSE]");
	for (struct tep_format_field *field = event->format.fields; field; field = field->next) {
		trace_seq_printf(text, " %s=", field->name);
		tep_field__print(field, raw, size, text);
	}
	event->flags = flags;
}
