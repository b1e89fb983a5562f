// SPDX-License-Identifier: GPL-2.0
#include "ui/stdio/streams.h"

#include <math.h>

#include "branch/streams.h"
#include "lib/text.h"
#include "ui/stdio/field.h"

#define COLUMN_WIDTH 35
#define RULE "--------------------------"

static const struct stream_section {
	const char *title, *word;
	bool old, new; /* Which sides ran its streams. */
} sections[] = {
	{ "Matched hot streams", "matched", true, true },
	{ "Hot streams in old perf data only", "gone", true, false },
	{ "Hot streams in new perf data only", "new", false, true },
};

struct stream_printer {
	const struct result *result;
	const struct streams *streams;
	const struct stream_section *section;
	size_t side;
	FILE *out;
};

static void print_aligned(const char *text, FILE *out)
{
	text__pad(COLUMN_WIDTH - min(text__width(text), (size_t)COLUMN_WIDTH), out);
	text__fputs(text, out);
}

static void stream_printer__line(const struct stream_printer *printer, const char *old,
				 const char *new)
{
	print_aligned(printer->section->old ? old : "", printer->out);
	if (printer->section->new) {
		fputc('\t', printer->out);
		print_aligned(new, printer->out);
	}
	fputc('\n', printer->out);
}

static char *stream__cycles(const struct branch_stream *stream, size_t side)
{
	double cycles = timing__average(&stream->sides[side]);

	return isnan(cycles) ? xstrdup("N/A") : xasprintf("%ld", lround(cycles));
}

static char *stream_printer__summary(const struct stream_printer *printer,
				     const struct branch_stream *stream, size_t side)
{
	AUTO_FREE char *cycles = stream__cycles(stream, side);

	return xasprintf("cycles: %s, hits: %.2f%%", cycles,
			 streams__percent(printer->streams, stream, side));
}

static void stream_printer__columns(const struct stream_printer *printer,
				    const struct branch_stream *stream, size_t number)
{
	AUTO_FREE char *old = stream_printer__summary(printer, stream, 0);
	AUTO_FREE char *new = stream_printer__summary(printer, stream, printer->side);
	bool pair = printer->section->old && printer->section->new;

	fprintf(printer->out, "\nhot chain %s%zu:\n", pair ? "pair " : "", number);
	stream_printer__line(printer, old, new);
	stream_printer__line(printer, pair ? RULE "-" : RULE, RULE);
	for (size_t i = 0; i < streams__nr_steps(printer->streams, stream); i++) {
		AUTO_FREE char *step =
			streams__describe_step(printer->streams, stream, i, printer->result->names);

		stream_printer__line(printer, step, step);
	}
}

/* For -t: the section, each side's cycles and hits, and then the steps. */
static void stream_printer__fields(const struct stream_printer *printer,
				   const struct branch_stream *stream, const char *separator)
{
	const size_t sides[] = { 0, printer->side };

	fputs(printer->section->word, printer->out);
	for (size_t i = 0; i < ARRAY_SIZE(sides); i++) {
		AUTO_FREE char *cycles = stream__cycles(stream, sides[i]);

		fprintf(printer->out, "%s%s%s%.2f", separator, cycles, separator,
			streams__percent(printer->streams, stream, sides[i]));
	}
	for (size_t i = 0; i < streams__nr_steps(printer->streams, stream); i++) {
		AUTO_FREE char *step =
			streams__describe_step(printer->streams, stream, i, printer->result->names);

		fputs(separator, printer->out);
		stdio__print_name_field(step, separator, printer->out);
	}
	fputc('\n', printer->out);
}

static void stream_printer__section(const struct stream_printer *printer, const char *separator)
{
	const struct stream_section *section = printer->section;
	size_t number = 0;

	if (!separator)
		fprintf(printer->out, "%s[ %s ]\n", section == sections ? "" : "\n",
			section->title);
	vector__for_each(&printer->streams->all, stream) {
		if (section->old != (stream->sides[0].count > 0) ||
		    section->new != (stream->sides[printer->side].count > 0))
			continue;
		if (separator)
			stream_printer__fields(printer, stream, separator);
		else
			stream_printer__columns(printer, stream, ++number);
	}
}

void stdio__print_streams(const struct result *result, const struct table *table,
			  const struct ui_opts *opts, FILE *out)
{
	size_t nr_sections = result->opts->baseline_only ? 1 : ARRAY_SIZE(sections);
	struct stream_printer printer = { result, table->streams, .out = out };

	for (printer.side = 1; printer.side < result->nr_sides; printer.side++) {
		if (result->nr_sides > 2)
			fprintf(out, "%s# [0] and [%zu]\n", printer.side > 1 ? "\n" : "",
				printer.side);
		for (size_t i = 0; i < nr_sections; i++) {
			printer.section = &sections[i];
			stream_printer__section(&printer, opts->separator);
		}
	}
}
