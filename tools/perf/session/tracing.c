// SPDX-License-Identifier: GPL-2.0
#include "session/tracing.h"

#include <pthread.h>

#include "lib/alloc.h"
#include "lib/rehearse.h"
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

struct trial {
	struct tep_handle *tep;
	struct cursor data;
};

/* Parses the formats, and prints a record with each. Its fields are not 0, since some divide. */
static void trial__run(void *context)
{
	AUTO_FREE uint8_t *raw = memset(xcalloc(UINT16_MAX + 1, 1), 1, UINT16_MAX);
	struct trial *trial = context;
	struct trace_seq text;

	parse_sections(trial->tep, &trial->data);
	trace_seq_init(&text);
	for (int i = 0; i < tep_get_events_count(trial->tep); i++) {
		struct tep_event *event = tep_get_event(trial->tep, i);
		uint16_t id = event->id;

		id = tep_read_number(trial->tep, &id, sizeof(id)); /* Into the recording's order. */
		memcpy(raw, &id, sizeof(id));
		trace_seq_reset(&text);
		if (tep_event__fits(event, raw, UINT16_MAX))
			tep_event__print(event, raw, UINT16_MAX, &text);
	}
	tep_free(trial->tep);
}

struct tep_handle *tracing_data__parse(struct cursor data)
{
	const uint8_t *start = cursor__bytes(&data, strlen(magic));

	if (!start || memcmp(start, magic, strlen(magic)) != 0)
		return NULL;
	cursor__string(&data); /* The version. */

	struct tep_handle *tep = allocated(tep_alloc());
	bool big_endian = cursor__u8(&data);

	data.swap = big_endian != is_big_endian(false);
	tep_set_file_bigendian(tep, big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(tep, cursor__u8(&data));
	cursor__u32(&data); /* The page size. */

	pthread_mutex_lock(&parser_lock);
	tep_set_loglevel(TEP_LOG_NONE);
	/* libtraceevent crashes on some damaged formats, which only it could tell from good ones.
	 */
	if (survives_rehearsal(trial__run, &(struct trial){ tep, data }))
		parse_sections(tep, &data);
	else
		data.overrun = true;
	pthread_mutex_unlock(&parser_lock);
	if (!data.overrun)
		return tep;
	tep_free(tep);
	return NULL;
}

static bool tep_field__fits(const struct tep_format_field *field, const uint8_t *raw, size_t size)
{
	if (field->offset < 0 || field->size < 0 || (size_t)field->offset + field->size > size)
		return false;
	if (!(field->flags & TEP_FIELD_IS_DYNAMIC))
		return true;

	/* The field holds the length and the place of its contents. */
	uint64_t word = tep_read_number(field->event->tep, raw + field->offset, field->size);
	size_t base = field->flags & TEP_FIELD_IS_RELATIVE ? field->offset + field->size : 0;

	return base + (word & UINT16_MAX) + (word >> 16) <= size;
}

static bool tep_fields__fit(const struct tep_format_field *field, const uint8_t *raw, size_t size)
{
	for (; field; field = field->next)
		if (!tep_field__fits(field, raw, size))
			return false;
	return true;
}

bool tep_event__fits(const struct tep_event *event, const uint8_t *raw, size_t size)
{
	const struct tep_format_field *type = event->format.common_fields;

	/* libtraceevent finds the format anew, by the id that the data starts with. */
	return type && tep_fields__fit(type, raw, size) &&
	       tep_fields__fit(event->format.fields, raw, size) &&
	       tep_read_number(event->tep, raw + type->offset, type->size) == (uint64_t)event->id;
}

void tep_event__print(struct tep_event *event, const uint8_t *raw, size_t size,
		      struct trace_seq *text)
{
	struct tep_record record = { .data = (void *)raw, .size = (int)size };

	tep_print_event(event->tep, text, &record, "%s", TEP_PRINT_INFO);
}

void tep_field__print(struct tep_format_field *field, const uint8_t *raw, size_t size,
		      struct trace_seq *text)
{
	tep_print_field_content(text, (void *)raw, (int)size, field);
}
