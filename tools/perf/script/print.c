// SPDX-License-Identifier: GPL-2.0
#include "script/print.h"

#include <inttypes.h>

#include "lib/text.h"
#include "profile/scale.h"
#include "session/trace/tracing.h"

#define LINE_FIELDS (FRAME_FIELDS | FIELD_SRCLINE)

struct event_layout {
	unsigned int fields; /* With none, its samples are left out. */
	unsigned int decimals; /* Of its periods. */
	bool has_stack;
};

struct stack_line {
	const char *text;
	uint32_t size;
	uint32_t fields; /* What it was made with. */
};

struct sample_printer {
	const struct print_opts *opts;
	FILE *out;
	const char *out_name;
	VECTOR(struct event_layout) events;
	size_t event_width;
	/* By frame: its line in a stack. Most of the output is made of these. */
	VECTOR(struct stack_line) lines;
	struct arena texts;
	struct trace_seq trace;
};

bool print_opts__are_default(const struct print_opts *opts)
{
	for (size_t type = 0; type < PERF_TYPE_MAX; type++) {
		const struct field_choice *choice = &opts->fields.by_type[type];

		if (choice->added || choice->removed || choice->replaces_default)
			return false;
	}
	return !opts->hide_stacks && !opts->nanoseconds;
}

static int sample_printer__add_event(void *self, const struct script_event *event,
				     struct error *err)
{
	struct sample_printer *printer = self;
	bool shows_stack =
		!printer->opts->hide_stacks && event->attr.sample_type & PERF_SAMPLE_CALLCHAIN;

	while (printer->events.len <= event->index)
		vector__push(&printer->events, { .fields = 0 });

	struct event_layout *layout = &printer->events.items[event->index];
	int ret = field_opts__choose(&printer->opts->fields, event, shows_stack, &layout->fields,
				     err);

	layout->has_stack = shows_stack && layout->fields & FIELD_IP;
	if (event->profile)
		layout->decimals = event->profile->events.items[event->index].decimals;
	printer->event_width = max(printer->event_width, text__width(event->name));
	return ret;
}

/* Whether a byte within a name would mislead a reader of the lines. */
typedef bool misleads_fn(const char *name, const char *at);

/* Readers take a line with # for a comment, the first number for the tid, and ; for a call. */
static bool misleads_in_comm(const char *name, const char *at)
{
	return *at == ';' || (at == name && *at == '#') ||
	       (*at == ' ' && (at == name || (at[1] >= '0' && at[1] <= '9')));
}

/* Readers take the last word in brackets for the path. */
static bool misleads_in_path(const char *name, const char *at)
{
	return *at == ' ' || *at == ';';
}

/* A copy to free, with those bytes written as \xNN. NULL if it has none. */
static ALWAYS_INLINE char *escape(const char *name, misleads_fn *misleads)
{
	const char *at = name;

	while (*at && !misleads(name, at))
		at++;
	if (!*at)
		return NULL;

	char *copy = xcalloc(strlen(name) + 1, strlen("\\xNN")), *end = copy;

	for (at = name; *at; at++)
		end += sprintf(end, misleads(name, at) ? "\\x%02x" : "%c", *at);
	return copy;
}

static void put_right_aligned(const char *text, size_t width, FILE *out)
{
	text__pad(width - min(width, text__width(text)), out);
	text__fputs(text, out);
}

/* As printf() would, but several times as fast. */
static ALWAYS_INLINE void put_number(uint64_t number, unsigned int base, int width, char filler,
				     FILE *out)
{
	char text[sizeof("18446744073709551615")], *end = text + sizeof(text), *start = end;

	do
		*--start = "0123456789abcdef"[number % base];
	while (number /= base);
	while (end - start < width)
		*--start = filler;
	fwrite_unlocked(start, 1, end - start, out);
}

static void put_time(uint64_t time, bool exact, FILE *out)
{
	const uint64_t per_second = 1000000000;

	put_number(time / per_second, 10, 5, ' ', out);
	putc_unlocked('.', out);
	put_number(time % per_second / (exact ? 1 : 1000), 10, exact ? 9 : 6, '0', out);
	fputs_unlocked(": ", out);
}

static void put_comm(const char *name, bool has_stack, FILE *out)
{
	AUTO_FREE char *escaped = escape(name, misleads_in_comm);
	const char *comm = escaped ?: *name ? name : UNKNOWN_NAME;

	put_right_aligned(comm, has_stack ? 0 : 16, out);
	/* stackcollapse-perf.pl counts on two characters. */
	fputs_unlocked(has_stack && !comm[1] ? "  " : " ", out);
}

static void sample_printer__put_head(struct sample_printer *printer,
				     const struct script_sample *resolved,
				     const struct event_layout *layout)
{
	const struct sample *sample = resolved->sample;
	unsigned int fields = layout->fields;
	FILE *out = printer->out;

	if (fields & FIELD_COMM)
		put_comm(resolved->comm, layout->has_stack, out);
	if (fields & FIELD_PID && fields & FIELD_TID)
		fprintf(out, "%5d/%-5d ", sample->pid, sample->tid);
	else if (fields & (FIELD_PID | FIELD_TID))
		fprintf(out, "%5d ", fields & FIELD_PID ? sample->pid : sample->tid);
	if (fields & FIELD_CPU)
		fprintf(out, "[%03d] ", sample->cpu);
	if (fields & FIELD_TIME)
		put_time(sample->time, printer->opts->nanoseconds, out);
	if (fields & FIELD_PERIOD) {
		if (layout->decimals)
			put_right_aligned(period__text(sample->period, layout->decimals), 10, out);
		else
			put_number(sample->period, 10, 10, ' ', out);
		putc_unlocked(' ', out);
	}
	if (fields & FIELD_EVENT) {
		put_right_aligned(resolved->event->name, printer->event_width, out);
		fputs_unlocked(": ", out);
	}
}

static void sample_printer__put_trace(struct sample_printer *printer,
				      const struct script_sample *resolved)
{
	const struct sample_parts *parts = resolved->sample->parts;

	trace_seq_reset(&printer->trace);
	tep_event__print(resolved->format, parts->raw, parts->raw_size, &printer->trace);
	trace_seq_terminate(&printer->trace);
	text__fputs(printer->trace.buffer, printer->out);
}

static void put_branches(const struct sample_parts *parts, FILE *out)
{
	for (size_t i = 0; i < parts->nr_branches; i++) {
		const struct branch *branch = &parts->branches[i];
		int guess = branch->predicted ? 'P' : '-';

		fprintf(out, " 0x%" PRIx64 "/0x%" PRIx64 "/%c/%c/%c/%u/ ", branch->from, branch->to,
			branch->mispredicted ? 'M' : guess, branch->in_transaction ? 'X' : '-',
			branch->aborts_transaction ? 'A' : '-', branch->cycles);
	}
}

static void put_frame(const struct named_frame *frame, uint64_t address, unsigned int fields,
		      FILE *out)
{
	put_number(address, 16, 16, ' ', out);
	if (fields & FIELD_SYM) {
		putc_unlocked(' ', out);
		text__fputs(frame->symbol ?: UNKNOWN_NAME, out);
		if (frame->symbol && fields & FIELD_SYMOFF) {
			fputs_unlocked("+0x", out);
			put_number(frame->symbol_offset, 16, 0, ' ', out);
		}
	}
	if (fields & FIELD_DSO) {
		AUTO_FREE char *escaped = escape(frame->dso, misleads_in_path);

		fputs_unlocked(" (", out);
		text__fputs(escaped ?: frame->dso, out);
		putc_unlocked(')', out);
	}
	if (fields & FIELD_SRCLINE && frame->file) {
		fputs_unlocked("\n  ", out);
		text__fputs(basename(frame->file), out);
		fprintf(out, ":%u", frame->line);
	}
}

static void put_stack_line(const struct named_frame *frame, unsigned int fields, FILE *out)
{
	putc_unlocked('\t', out);
	put_frame(frame, frame->offset, fields, out);
	putc_unlocked('\n', out);
}

static struct stack_line line__new(const struct named_frame *frame, unsigned int fields,
				   struct arena *texts)
{
	AUTO_FREE char *text = NULL;
	size_t size;
	FILE *out = allocated(open_memstream(&text, &size));

	put_stack_line(frame, fields, out);
	if (fclose(out))
		out_of_memory();
	return (struct stack_line){ arena__copy(texts, text, size), size, fields };
}

static void sample_printer__put_frame(struct sample_printer *printer,
				      const struct named_frame *frame, unsigned int fields)
{
	while (printer->lines.len <= frame->number)
		vector__push(&printer->lines, { .text = NULL });

	struct stack_line *line = &printer->lines.items[frame->number];

	if (!line->text && frame->number)
		*line = line__new(frame, fields, &printer->texts);
	if (likely(line->fields == fields))
		fwrite_unlocked(line->text, 1, line->size, printer->out);
	else
		put_stack_line(frame, fields, printer->out);
}

static void sample_printer__put_stack(struct sample_printer *printer,
				      const struct script_sample *resolved, unsigned int fields)
{
	const struct stack_entry *end = resolved->frames + resolved->nr_frames;

	/* The lines are seldom in the cache, so let the waits for them overlap. */
	for (const struct stack_entry *entry = resolved->frames; entry < end; entry++)
		if (entry->frame->number < printer->lines.len)
			__builtin_prefetch(printer->lines.items[entry->frame->number].text);
	putc_unlocked('\n', printer->out);
	for (const struct stack_entry *entry = resolved->frames; entry < end; entry++)
		sample_printer__put_frame(printer, entry->frame, fields);
}

static int sample_printer__print(void *self, const struct script_sample *resolved,
				 struct error *err)
{
	struct sample_printer *printer = self;
	const struct event_layout *layout = &printer->events.items[resolved->event->index];
	const struct stack_entry *frames = resolved->frames;
	unsigned int fields = layout->fields;
	FILE *out = printer->out;

	if (!fields)
		return 0;
	sample_printer__put_head(printer, resolved, layout);
	if (fields & FIELD_TRACE && resolved->format)
		sample_printer__put_trace(printer, resolved);
	if (fields & FIELD_ADDR)
		put_number(resolved->sample->parts->addr, 16, 16, ' ', out);
	if (layout->has_stack) {
		sample_printer__put_stack(printer, resolved, fields & LINE_FIELDS);
	} else if (fields & FIELD_IP) {
		putc_unlocked(' ', out);
		put_frame(frames->frame, frames->address, fields, out);
	}
	if (fields & FIELD_BRSTACK)
		put_branches(resolved->sample->parts, out);
	putc_unlocked('\n', out);
	return ferror_unlocked(out) ? error__system(err, printer->out_name) : 0;
}

static void sample_printer__pause(void *self)
{
	fflush(((struct sample_printer *)self)->out);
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
	vector__exit(&printer->events);
	vector__exit(&printer->lines);
	arena__exit(&printer->texts);
	trace_seq_destroy(&printer->trace);
	free(printer);
}

struct script_sink sample_printer__sink(struct sample_printer *printer)
{
	unsigned int fields = field_opts__possible(&printer->opts->fields);

	return (struct script_sink){
		.needs = (fields & (FIELD_SYM | FIELD_TRACE) ? NEED_SYMBOL : 0) |
			 (fields & FIELD_SRCLINE ? NEED_LINE : 0) |
			 (fields & FIELD_TRACE ? NEED_FIELDS : 0) |
			 (fields & FIELD_IP && !printer->opts->hide_stacks ? NEED_STACK : 0),
		.parts = (fields & FIELD_ADDR ? PERF_SAMPLE_ADDR : 0) |
			 (fields & FIELD_BRSTACK ? PERF_SAMPLE_BRANCH_STACK : 0),
		.event = sample_printer__add_event,
		.pause = sample_printer__pause,
		.sample = sample_printer__print,
		.context = printer,
	};
}
