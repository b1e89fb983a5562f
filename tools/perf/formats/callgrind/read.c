// SPDX-License-Identifier: GPL-2.0
/* A file is one or more parts, each a header of lines like "events: Ir" and then a body. */
#include "formats/callgrind/read.h"

#include <ctype.h>
#include <inttypes.h>

#include "formats/callgrind/reader.h"

#define KEY_LETTERS "abcdefghijklmnopqrstuvwxyz"
#define XDEBUG_SEPARATOR "==== NEW PROFILING FILE"

/* A header has only comments and "key: value" lines, and one of its keys is events. */
bool callgrind__probe(const struct window *window)
{
	AUTO_FREE char *text =
		xstrndup((const char *)window__data(window), window__available(window));
	char *rest = text + (starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);

	for (char *line; (line = strsep(&rest, "\r\n"));) {
		line += strspn(line, " \t");
		if (starts_with(line, "# callgrind format") || starts_with(line, "creator: "))
			return true;
		if (starts_with(line, "events:"))
			return isalpha((unsigned char)line[7 + strspn(line + 7, " \t")]);
		if (*line && *line != '#' && !starts_with(line, XDEBUG_SEPARATOR) &&
		    line[strspn(line, KEY_LETTERS)] != ':')
			break;
	}
	return false;
}

static void callgrind_reader__exit(struct callgrind_reader *reader)
{
	lines__exit(&reader->lines);
	builder__exit(&reader->builder);
	vector__exit(&reader->events);
	vector__exit(&reader->columns);
	hashmap__exit(&reader->long_names);
	hashmap__exit(&reader->aliases);
	hashmap__exit(&reader->functions);
	hashmap__exit(&reader->objects);
	hashmap__exit(&reader->places);
	hashmap__exit(&reader->calls);
}

uint64_t callgrind_reader__number(struct callgrind_reader *reader, char **text)
{
	char *start = *text, *end;
	uint64_t number;

	errno = 0;
	number = strtoull(start, &end, starts_with(start, "0x") ? 16 : 10);
	if (!isdigit((unsigned char)*start) || (*end && !isblank((unsigned char)*end)))
		callgrind_reader__fail(reader, "lacks a whole number where one belongs");
	else if (errno)
		callgrind_reader__fail(reader, "has a number of more than 64 bits");
	*text = end + strspn(end, " \t");
	return number;
}

/* The sum of the first column so far, in the part at hand. */
static uint64_t callgrind_reader__part_total(const struct callgrind_reader *reader)
{
	return reader->columns.len ? reader->events.items[reader->columns.items[0]].part_total : 0;
}

/* callgrind ends a part with its totals, and cachegrind and xdebug end it with a summary. */
static bool callgrind_reader__is_cut_short(const struct callgrind_reader *reader)
{
	const struct callgrind_part *part = &reader->part;

	if (reader->callee.is_called)
		return true;
	if (part->has_totals || !reader->producer)
		return false;
	if (reader->producer == BY_CALLGRIND)
		return !part->has_summary || callgrind_reader__part_total(reader) < part->summary;
	return !part->has_summary;
}

static void callgrind_reader__warn_cut_short(struct callgrind_reader *reader)
{
	if (reader->profile->complete)
		strlist__printf(&reader->profile->warnings,
				"%s: it was cut short, so the costs of some functions are missing. "
				"Profile the program again, and let it end",
				reader->profile->path);
	reader->profile->complete = false;
}

static void callgrind_reader__end_part(struct callgrind_reader *reader)
{
	struct callgrind_part *part = &reader->part;

	if (callgrind_reader__is_cut_short(reader))
		callgrind_reader__warn_cut_short(reader);
	part->has_summary = part->has_totals = part->has_costs = false;
	vector__for_each(&reader->events, event)
		event->part_total = 0;
}

static void callgrind_reader__check_totals(struct callgrind_reader *reader, char *text)
{
	struct profile *profile = reader->profile;

	for (size_t i = 0; *text && i < reader->columns.len; i++) {
		uint32_t event = reader->columns.items[i];
		uint64_t stated = callgrind_reader__number(reader, &text);
		uint64_t found = reader->events.items[event].part_total;

		if (stated == found || reader->fault || !profile->complete)
			continue;
		strlist__printf(&profile->warnings,
				"%s: line %zu gives %" PRIu64 " as the total of %s, but the costs "
				"add up to %" PRIu64
				", so the file is damaged. Profile the program again",
				profile->path, reader->lines.number, stated,
				profile__string(profile, profile->events.items[event].name), found);
		profile->complete = false;
	}
}

static void read_totals(struct callgrind_reader *reader, char *text)
{
	reader->part.has_totals = true;
	if (reader->part.has_costs)
		callgrind_reader__check_totals(reader, text);
}

/* Only cachegrind's summary is the sum of the lines. Others may count more, or something else. */
static void read_summary(struct callgrind_reader *reader, char *text)
{
	if (reader->producer == BY_CACHEGRIND)
		read_totals(reader, text);
	reader->part.summary = strtoull(text, NULL, 10);
	reader->part.has_summary = true;
}

static void read_version(struct callgrind_reader *reader, char *text)
{
	reader->has_version = true;
	if (strtoul(text, NULL, 10) > 1)
		callgrind_reader__fail(reader,
				       "names a version of the format that is newer than 1");
}

static void read_creator(struct callgrind_reader *reader, char *text)
{
	if (starts_with(text, "callgrind"))
		reader->producer = BY_CALLGRIND;
	else if (starts_with(text, "xdebug"))
		reader->producer = BY_XDEBUG;
}

static void read_command(struct callgrind_reader *reader, char *text)
{
	text[strcspn(text, " \t")] = '\0';
	reader->part.thread.comm = builder__string(&reader->builder, basename(text));
	if (reader->part.thread.comm)
		reader->profile->lacks &= ~NEED_COMM;
}

static void read_process(struct callgrind_reader *reader, char *text)
{
	reader->part.thread.pid = (int32_t)strtol(text, NULL, 10);
}

/* Only with --separate-threads=yes. valgrind numbers the threads from 1. */
static void read_thread(struct callgrind_reader *reader, char *text)
{
	reader->part.thread.tid = (int32_t)strtol(text, NULL, 10);
	reader->profile->lacks &= ~NEED_THREAD;
}

static void read_positions(struct callgrind_reader *reader, char *text)
{
	struct callgrind_part *part = &reader->part;

	part->nr_positions = part->line_position = 0;
	for (char *word; (word = strsep(&text, " \t"));) {
		part->nr_positions += *word != '\0';
		if (!strcmp(word, "line"))
			part->line_position = part->nr_positions;
	}
	if (part->nr_positions < 1 || part->nr_positions > 3)
		callgrind_reader__fail(reader, "is not like 'positions: instr line'");
}

static const struct {
	const char *key;
	void (*read)(struct callgrind_reader *reader, char *text);
	bool may_follow_costs; /* Any other line that does starts a new part. */
} header_lines[] = {
	{ "summary", read_summary, true },
	{ "totals", read_totals, true },
	{ "version", read_version, false },
	{ "creator", read_creator, false },
	{ "cmd", read_command, false },
	{ "pid", read_process, false },
	{ "thread", read_thread, false },
	{ "positions", read_positions, false },
	{ "event", callgrind_reader__describe_event, false },
	{ "events", callgrind_reader__read_events, false },
	{ "part", NULL, false },
};

/* Lines with other keys, such as desc, are skipped. */
static void callgrind_reader__read_header(struct callgrind_reader *reader, const char *key,
					  char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(header_lines); i++) {
		if (strcmp(key, header_lines[i].key) != 0)
			continue;
		if (!header_lines[i].may_follow_costs &&
		    (reader->part.has_costs || (reader->part.has_totals && !strcmp(key, "part"))))
			callgrind_reader__end_part(reader);
		if (header_lines[i].read)
			header_lines[i].read(reader, text);
	}
}

static void callgrind_reader__read_line(struct callgrind_reader *reader, char *line)
{
	if (isdigit((unsigned char)*line) || strchr("+-*", *line)) {
		callgrind_reader__read_costs(reader, line);
		return;
	}

	char *mark = line + strspn(line, KEY_LETTERS);

	if (mark > line && (*mark == '=' || *mark == ':')) {
		char *text = mark + 1 + strspn(mark + 1, " \t");
		bool is_header = *mark == ':';

		*mark = '\0';
		if (is_header)
			callgrind_reader__read_header(reader, line, text);
		else
			callgrind_reader__read_spec(reader, line, text);
	} else if (*line != '#' && !starts_with(line, XDEBUG_SEPARATOR)) {
		callgrind_reader__fail(reader, "is not a line of the callgrind format");
	}
}

static int callgrind_reader__read_lines(struct callgrind_reader *reader, struct error *err)
{
	struct lines *lines = &reader->lines;
	char *line;

	while (!reader->fault && (line = lines__next(lines)))
		callgrind_reader__read_line(reader, line);
	if (reader->fault) {
		size_t number = lines->number;

		/* The last line of a file that was cut short may end anywhere. */
		if (lines__next(lines) || !reader->profile->samples.len ||
		    !callgrind_reader__is_cut_short(reader))
			return error__set(err, -EBADMSG, "%s: line %zu %s", lines->path, number,
					  reader->fault);
		callgrind_reader__warn_cut_short(reader);
	}
	if (!reader->columns.len && !lines->fault)
		return error__set(
			err, -EBADMSG,
			"%s: a callgrind file without an events: line, so it was cut short",
			lines->path);
	callgrind_reader__end_part(reader);
	return lines__check(lines, err);
}

static int profile_sample__cmp(const void *a, const void *b, void *unused)
{
	const struct sample_key *left = a, *right = b;

	return compare(left->event, right->event)	    ?:
		       compare(left->labels, right->labels) ?:
							      compare(left->frame, right->frame);
}

static void callgrind_reader__finish(struct callgrind_reader *reader)
{
	struct profile *profile = reader->profile;

	if (profile->has_call_graph)
		callgrind_reader__add_calls(reader);
	/* Samples of one event are summed fastest if they are next to each other. */
	vector__sort(&profile->samples, profile_sample__cmp, NULL);
	for (size_t i = 0; i < profile->events.len; i++)
		if (reader->events.items[i].has_negative)
			strlist__printf(&profile->warnings,
					"%s: some costs of '%s' are negative, and count as 0",
					profile->path,
					profile__string(profile, profile->events.items[i].name));
}

int callgrind__read(struct load_job *job, struct error *err)
{
	struct profile *profile = load_job__add_profile(job);
	CLEANUP(callgrind_reader__exit)
	struct callgrind_reader reader = {
		.profile = profile,
		.filter = &job->input->filter,
		.wants_lines = job->opts->needs & (NEED_LINE | NEED_INLINE),
		.part = { .thread = { .pid = -1, .tid = -1 },
			  .nr_positions = 1,
			  .line_position = 1 },
		.at.function = NO_FUNCTION,
	};
	int failure = load_job__open_lines(job, &reader.lines, err);

	builder__init(&reader.builder, profile);
	hashmap__findnew(&reader.objects, &(uint32_t){ 0 });
	profile->is_named = true;
	profile->lacks_addresses = true;
	profile->lacks = NEED_DSO | NEED_COMM | NEED_THREAD | NEED_CPU | NEED_LINE | NEED_STACK |
			 LACKS_LEVELS | LACKS_EXCLUSIONS;
	failure = failure ?: callgrind_reader__read_lines(&reader, err);
	if (!failure)
		callgrind_reader__finish(&reader);
	return failure;
}
