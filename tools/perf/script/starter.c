// SPDX-License-Identifier: GPL-2.0
#include "script/starter.h"

#include <ctype.h>
#include <stdio.h>

#include "lib/atomic-file.h"
#include "session/trace/tracing.h"

static const char opening[] =
	"# Run this with: perfdelta script -s perf-script.pl\n"
	"use strict;\n"
	"use warnings;\n"
	"\n"
	"use lib \"$ENV{PERF_EXEC_PATH}/scripts/perl/Perf-Trace-Util/lib\";\n"
	"use Perf::Trace::Context ':all';\n"
	"use Perf::Trace::Core;\n"
	"use Perf::Trace::Util ':all';\n"
	"\n"
	"sub trace_begin {\n"
	"}\n"
	"\n"
	"sub trace_end {\n"
	"}\n"
	"\n"
	"# Prints the current sample on a line that ends with @details, and then its callers.\n"
	"sub show {\n"
	"\tmy @details = @_;\n"
	"\tmy $sample = sample();\n"
	"\tmy (undef, @callers) = @{ sample_stack() };\n"
	"\n"
	"\tprintf \"%s %s %d %s\\n\", nsecs_str($sample->{time}), printable($sample->{comm}),\n"
	"\t    $sample->{tid}, printable(join ' ', $sample->{event}, @details);\n"
	"\tprintf \"\\t%x %s\\n\", $_->{ip}, printable($_->{sym}{name} // '[unknown]') for @callers;\n"
	"}\n"
	"\n"
	"# Every sample comes here, a tracepoint's after its handler.\n"
	"sub process_event {\n"
	"\tmy $sample = sample();\n"
	"\n"
	"\tshow($sample->{period}, $sample->{symbol} // '[unknown]') unless $sample->{tracepoint};\n"
	"}\n"
	"\n"
	"# A tracepoint without a handler.\n"
	"sub trace_unhandled {\n"
	"\tshow();\n"
	"}\n";

enum { NR_COMMON_ARGUMENTS = 8 };

static const char *const common_arguments[NR_COMMON_ARGUMENTS] = {
	"event_name",	"context",    "common_cpu",  "common_secs",
	"common_nsecs", "common_pid", "common_comm", "common_callchain",
};

/* Only such a name from a recording is written into the script. */
static bool is_identifier(const char *name)
{
	for (const char *c = name; *c; c++)
		if (!isascii(*c) || !(isalnum(*c) || *c == '_'))
			return false;
	return *name && !isdigit(*name) && strcmp(name, "_");
}

static void name_variables(const struct tep_event *event, struct strlist *names)
{
	for (size_t i = 0; i < NR_COMMON_ARGUMENTS; i++)
		strlist__add(names, common_arguments[i]);
	for (struct tep_format_field *field = event->format.fields; field; field = field->next)
		if (is_identifier(field->name) && !strlist__has(names, field->name))
			strlist__add(names, field->name);
		else
			strlist__printf(names, "argument_%zu", names->len);
}

static void write_detail(const struct tep_format_field *field, const char *name, FILE *out)
{
	const char *decode = field->flags & TEP_FIELD_IS_FLAG	  ? "flag_str" :
			     field->flags & TEP_FIELD_IS_SYMBOLIC ? "symbol_str" :
								    NULL;

	if (decode)
		fprintf(out, "\t\t'%s=' . (%s($event_name, '%s', $%s) // $%s),\n", name, decode,
			name, name, name);
	else if (field->flags & TEP_FIELD_IS_ARRAY && !(field->flags & TEP_FIELD_IS_STRING))
		fprintf(out, "\t\t'%s=' . unpack('H*', $%s),\n", name, name);
	else
		fprintf(out, "\t\t\"%s=$%s\",\n", name, name);
}

static void write_handler(const struct tep_event *event, FILE *out)
{
	CLEANUP(strlist__exit) struct strlist names = { 0 };
	size_t index = NR_COMMON_ARGUMENTS;

	name_variables(event, &names);
	fprintf(out, "\nsub %s::%s {\n\tmy (", event->system, event->name);
	for (size_t i = 0; i < names.len; i++)
		fprintf(out, "%s$%s", !i ? "" : i % 4 ? ", " : ",\n\t    ", names.items[i]);
	fputs(") = @_;\n\n\tshow(\n", out);
	for (struct tep_format_field *field = event->format.fields; field; field = field->next)
		write_detail(field, names.items[index++], out);
	fputs("\t);\n}\n", out);
}

/* By its first sample even a pipe has told its formats, so that ends the stream. */
static int write_handlers(void *out, const struct script_sample *sample, struct error *err)
{
	struct tep_handle *tracing = sample->tracing;
	struct tep_event **event = tracing ? tep_list_events(tracing, TEP_EVENT_SORT_SYSTEM) : NULL;

	for (; event && *event; event++)
		if (is_identifier((*event)->system) && is_identifier((*event)->name) &&
		    is_handler_name((*event)->system, (*event)->name))
			write_handler(*event, out);
	return -ECANCELED;
}

static int create(const char *path, const char *text, struct error *err)
{
	struct atomic_file draft;

	if (!atomic_file__open(&draft, path, ATOMIC_FILE_NEW)) {
		fputs(text, draft.stream);
		if (!atomic_file__commit(&draft))
			return 0;
	}
	if (errno == EEXIST)
		return error__set(err, -EEXIST, "%s exists already: move it away first", path);
	return error__system(err, path);
}

int starter__write(const char *path, struct script_source source, struct error *err)
{
	AUTO_FREE char *text = NULL;
	size_t size;
	FILE *out = allocated(open_memstream(&text, &size));
	struct script_sink sink = { .sample = write_handlers, .context = out };

	fputs(opening, out);

	int ret = source.feed(source.context, &sink, err);

	if (fclose(out))
		out_of_memory();
	return ret && ret != -ECANCELED ? ret : create(path, text, err);
}
