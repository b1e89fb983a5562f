// SPDX-License-Identifier: GPL-2.0
#include "script/print.h"

#include <inttypes.h>
#include <limits.h>
#include <strings.h>

#include "lib/text.h"
#include "profile/profile.h"
#include "session/event-name.h"
#include "session/tracing.h"

enum field {
	FIELD_COMM = 1 << 0,
	FIELD_PID = 1 << 1,
	FIELD_TID = 1 << 2,
	FIELD_CPU = 1 << 3,
	FIELD_TIME = 1 << 4,
	FIELD_PERIOD = 1 << 5,
	FIELD_EVENT = 1 << 6,
	FIELD_TRACE = 1 << 7,
	FIELD_IP = 1 << 8,
	FIELD_SYM = 1 << 9,
	FIELD_SYMOFF = 1 << 10,
	FIELD_DSO = 1 << 11,
};

/* By bit. */
static const char *const field_names[] = { "comm",  "pid",   "tid", "cpu", "time",   "period",
					   "event", "trace", "ip",  "sym", "symoff", "dso" };

#define WHO_AND_WHEN (FIELD_COMM | FIELD_TID | FIELD_CPU | FIELD_TIME | FIELD_EVENT)
#define WHERE (FIELD_IP | FIELD_SYM | FIELD_SYMOFF | FIELD_DSO)

struct sample_printer {
	const struct print_opts *opts;
	FILE *out;
	const char *out_name;
	size_t event_width, nr_events_measured;
	VECTOR(char *)
		lines; /* By place: its line in a stack. Most of the output is made of these. */
	unsigned int line_fields; /* What they were made with. */
	struct trace_seq trace;
};

static unsigned int field_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(field_names); i++)
		if (!strcasecmp(name, field_names[i]))
			return 1U << i;
	return 0;
}

int print_opts__parse_fields(struct print_opts *opts, const char *text, struct error *err)
{
	AUTO_FREE char *words = xstrdup(text);
	char *rest;

	for (const char *word = strtok_r(words, ", ", &rest); word;
	     word = strtok_r(NULL, ", ", &rest)) {
		bool is_signed = *word == '+' || *word == '-';
		unsigned int field = field_named(word + is_signed);

		if (!field) {
			error__printf(err, "unknown field '%s': choose from", word + is_signed);
			for (size_t i = 0; i < ARRAY_SIZE(field_names); i++)
				error__append(err, "%s %s", i ? "," : "", field_names[i]);
			return -EINVAL;
		}
		opts->replaces_default |= !is_signed;
		*(*word == '-' ? &opts->removed : &opts->added) |= field;
	}
	return 0;
}

static bool print_opts__shows_stack(const struct print_opts *opts, const struct evsel *evsel)
{
	return !opts->hide_stacks && evsel->attr.sample_type & PERF_SAMPLE_CALLCHAIN;
}

static unsigned int print_opts__fields(const struct print_opts *opts, const struct evsel *evsel)
{
	uint64_t recorded = evsel->attr.sample_type;
	unsigned int fields = WHO_AND_WHEN | FIELD_PERIOD | WHERE;

	if (evsel->attr.type == PERF_TYPE_TRACEPOINT)
		fields = WHO_AND_WHEN | FIELD_TRACE |
			 (print_opts__shows_stack(opts, evsel) ? WHERE : 0);
	if (!(recorded & PERF_SAMPLE_CPU))
		fields &= ~FIELD_CPU;
	if (!(recorded & PERF_SAMPLE_TIME))
		fields &= ~FIELD_TIME;
	return ((opts->replaces_default ? 0 : fields) | opts->added) & ~opts->removed;
}

static void put_right_aligned(const char *text, size_t width, FILE *out)
{
	text__pad(width - min(width, text__width(text)), out);
	text__fputs(text, out);
}

static size_t sample_printer__event_width(struct sample_printer *printer,
					  const struct perf_header *header)
{
	while (printer->nr_events_measured < header->evlist.evsels.len) {
		AUTO_FREE char *name = evsel__name(
			&header->evlist.evsels.items[printer->nr_events_measured++], header);

		printer->event_width = max(printer->event_width, text__width(name));
	}
	return printer->event_width;
}

static void sample_printer__put_head(struct sample_printer *printer,
				     const struct script_sample *resolved, unsigned int fields,
				     bool has_stack)
{
	const uint64_t per_second = 1000000000;
	const struct sample *sample = resolved->sample;
	bool exact = printer->opts->nanoseconds;
	FILE *out = printer->out;

	if (fields & FIELD_COMM) {
		put_right_aligned(resolved->comm, has_stack ? 0 : 16, out);
		putc_unlocked(' ', out);
	}
	if (fields & FIELD_PID && fields & FIELD_TID)
		fprintf(out, "%5d/%-5d ", sample->pid, sample->tid);
	else if (fields & (FIELD_PID | FIELD_TID))
		fprintf(out, "%5d ", fields & FIELD_PID ? sample->pid : sample->tid);
	if (fields & FIELD_CPU)
		fprintf(out, "[%03d] ", sample->cpu);
	if (fields & FIELD_TIME)
		fprintf(out, "%5" PRIu64 ".%0*" PRIu64 ": ", sample->time / per_second,
			exact ? 9 : 6, sample->time % per_second / (exact ? 1 : 1000));
	if (fields & FIELD_PERIOD)
		fprintf(out, "%10" PRIu64 " ", sample->period);
	if (fields & FIELD_EVENT) {
		put_right_aligned(resolved->event,
				  sample_printer__event_width(printer, resolved->header), out);
		fputs_unlocked(": ", out);
	}
	if (fields & FIELD_TRACE && resolved->format) {
		trace_seq_reset(&printer->trace);
		tep_event__print(resolved->format, sample->parts->raw, sample->parts->raw_size,
				 &printer->trace);
		trace_seq_terminate(&printer->trace);
		text__fputs(printer->trace.buffer, out);
	}
}

static void put_place(const struct script_place *place, uint64_t address, unsigned int fields,
		      FILE *out)
{
	fprintf(out, "%16" PRIx64, address);
	if (fields & FIELD_SYM) {
		putc_unlocked(' ', out);
		text__fputs(place->symbol ?: "[unknown]", out);
		if (place->symbol && fields & FIELD_SYMOFF)
			fprintf(out, "+0x%" PRIx64, place->symbol_offset);
	}
	if (fields & FIELD_DSO) {
		fputs_unlocked(" (", out);
		text__fputs(place->dso, out);
		putc_unlocked(')', out);
	}
}

static void put_stack_line(const struct script_place *place, unsigned int fields, FILE *out)
{
	putc_unlocked('\t', out);
	put_place(place, place->offset, fields, out);
	putc_unlocked('\n', out);
}

static void sample_printer__put_frame(struct sample_printer *printer,
				      const struct script_place *place, unsigned int fields)
{
	printer->line_fields = printer->line_fields ?: fields;
	if (!place->number || fields != printer->line_fields) {
		put_stack_line(place, fields, printer->out);
		return;
	}
	while (printer->lines.len <= place->number)
		vector__push(&printer->lines, NULL);

	char **line = &printer->lines.items[place->number];

	if (!*line) {
		size_t size;
		FILE *text = allocated(open_memstream(line, &size));

		put_stack_line(place, fields, text);
		if (fclose(text))
			out_of_memory();
	}
	fputs_unlocked(*line, printer->out);
}

static int sample_printer__print(void *self, const struct script_sample *sample, struct error *err)
{
	struct sample_printer *printer = self;
	unsigned int fields = print_opts__fields(printer->opts, sample->evsel);
	bool has_stack = fields & FIELD_IP && print_opts__shows_stack(printer->opts, sample->evsel);

	sample_printer__put_head(printer, sample, fields, has_stack);
	if (has_stack) {
		putc_unlocked('\n', printer->out);
		for (size_t i = 0; i < sample->nr_frames; i++)
			sample_printer__put_frame(printer, sample->frames[i].place, fields & WHERE);
	} else if (fields & FIELD_IP) {
		putc_unlocked(' ', printer->out);
		put_place(sample->frames->place, sample->frames->address, fields, printer->out);
	}
	putc_unlocked('\n', printer->out);
	return ferror_unlocked(printer->out) ? error__system(err, printer->out_name) : 0;
}

struct sample_printer *sample_printer__new(const struct print_opts *opts, FILE *out,
					   const char *out_name)
{
	struct sample_printer *printer = xcalloc(1, sizeof(*printer));

	*printer = (struct sample_printer){ .opts = opts, .out = out, .out_name = out_name };
	trace_seq_init(&printer->trace);
	return printer;
}

void sample_printer__delete(struct sample_printer *printer)
{
	if (!printer)
		return;
	vector__for_each(&printer->lines, line)
		free(*line);
	vector__exit(&printer->lines);
	trace_seq_destroy(&printer->trace);
	free(printer);
}

struct script_sink sample_printer__sink(struct sample_printer *printer)
{
	const struct print_opts *opts = printer->opts;
	unsigned int possible = (opts->replaces_default ? opts->added : UINT_MAX) & ~opts->removed;

	return (struct script_sink){
		.needs = (possible & FIELD_SYM ? NEED_SYMBOL : 0) |
			 (possible & FIELD_TRACE ? NEED_FIELDS : 0) |
			 (possible & FIELD_IP && !opts->hide_stacks ? NEED_STACK : 0),
		.sample = sample_printer__print,
		.context = printer,
	};
}
