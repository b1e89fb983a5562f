// SPDX-License-Identifier: GPL-2.0
#include "formats/perf-script/head.h"

#include <ctype.h>

#include "formats/perf-script/word.h"

enum { MAX_HEAD_WORDS = 24, NSEC_PER_SEC = 1000000000 };

static bool word__is_number(struct word word)
{
	const char *end = skip_digits(word.start);

	return end > word.start && (*end == '.' ? skip_digits(end + 1) : end) == word.end;
}

static bool word__is_time(struct word word)
{
	const char *point = skip_digits(word.start);

	return point > word.start && *point == '.' && word.end[-1] == ':' &&
	       skip_digits(point + 1) == word.end - 1;
}

static bool word__is_event(struct word word)
{
	return word.end - word.start > 1 && word.end[-1] == ':' &&
	       !starts_with(word.start, "PERF_RECORD_");
}

static bool word__is_cpu(struct word word)
{
	return *word.start == '[' && word.end[-1] == ']' && word.end - word.start > 2 &&
	       skip_digits(word.start + 1 + (word.start[1] == '-')) == word.end - 1;
}

/* 42, 41/42 or -1/-1. */
static bool word__is_thread(struct word word)
{
	const char *end = skip_digits(word.start + (*word.start == '-'));

	if (end > word.start && *end == '/')
		end = skip_digits(end + 1 + (end[1] == '-'));
	return end == word.end && end > word.start && isdigit((unsigned char)end[-1]);
}

static bool word__is_address_column(struct word word)
{
	return word.width >= ADDRESS_WIDTH && word__consists_of(word, HEX_DIGITS);
}

static uint64_t word__time(struct word word)
{
	char *digit;
	uint64_t time = strtoull(word.start, &digit, 10) * NSEC_PER_SEC;

	for (uint64_t unit = NSEC_PER_SEC / 10; *++digit != ':'; unit /= 10)
		time += unit * (*digit - '0');
	return time;
}

static void sample_head__set_period(struct sample_head *head, struct word word)
{
	char *end;

	head->fields |= HEAD_PERIOD;
	head->period = strtoull(word.start, &end, 10);
	if (end != word.end || head->period == UINT64_MAX)
		head->period = strtold(word.start, NULL);
}

static void sample_head__set_event(struct sample_head *head, const char *start, const char *end)
{
	head->fields |= HEAD_EVENT;
	head->event = (struct substring){ start, end - 1 - start };
	head->rest = end;
}

/* The period and the event follow the time. */
static void sample_head__read_from_time(struct sample_head *head, struct word time)
{
	struct word word = word__after(time.end), next = word__after(word.end);

	head->fields |= HEAD_TIME;
	head->time = word__time(time);
	head->rest = time.end;
	if (word__is_number(word) && (word.width < ADDRESS_WIDTH || word__is_event(next))) {
		sample_head__set_period(head, word);
		head->rest = word.end;
		word = next;
	}
	if (starts_with(word.start, "raw 0x"))
		word.end = word__after(word.end).end;
	if (word__is_event(word))
		sample_head__set_event(head, word.start, word.end);
}

/* The letters of -F +misc, or a half of the date of -F +tod. */
static bool word__is_misc_or_date(struct word word)
{
	return word__consists_of(word, "KUHGgMESp") ||
	       (word.end - word.start >= 8 && (word.start[4] == '-' || word.start[2] == ':') &&
		word__consists_of(word, DIGITS "-:."));
}

/* In "worker 2", the number is too near to be a tid, unless the text has lost its padding. */
static bool sample_head__ends_comm(const struct sample_head *head, struct word number)
{
	struct word next = word__after(number.end);
	bool is_short = number.end - number.start <= 2;

	if (number.width >= TID_WIDTH || number.start[-1] == '\t')
		return false;
	if (head->is_padded || !(head->fields & HEAD_ANCHORS))
		return true;
	if (word__is_time(next))
		return is_short && next.width == TIME_WIDTH && next.start - number.end > 1;
	return is_short && word__is_number(next) && next.width == PERIOD_WIDTH;
}

/* Reads the first @count words from the right, since the comm at their left may hold anything. */
static void sample_head__read_task(struct sample_head *head, const struct word *words, size_t count)
{
	size_t before_misc = count;
	/* A number that ends where the comm's column does is the comm. */
	size_t first_column = head->is_padded && count && words->width == COMM_WIDTH + 1;

	while (before_misc && word__is_misc_or_date(words[before_misc - 1]))
		before_misc--;
	if (before_misc &&
	    (word__is_cpu(words[before_misc - 1]) || word__is_thread(words[before_misc - 1])))
		count = before_misc;
	if (count && word__is_cpu(words[count - 1])) {
		head->fields |= HEAD_CPU;
		head->cpu = (int32_t)strtol(words[--count].start + 1, NULL, 10);
	}
	if (count > first_column && word__is_thread(words[count - 1])) {
		struct word word = words[count - 1];
		char *end;
		int32_t id = (int32_t)strtol(word.start, &end, 10);

		if (*end == '/' || count == 1 || !sample_head__ends_comm(head, word)) {
			head->fields |= *end == '/' ? HEAD_PID | HEAD_TID : HEAD_TID;
			head->pid = id;
			head->tid = *end == '/' ? (int32_t)strtol(end + 1, NULL, 10) : id;
			count--;
		}
	}
	if (count) {
		head->fields |= HEAD_COMM;
		head->comm =
			(struct substring){ words->start, words[count - 1].end - words->start };
	}
}

/* Without a time, the head ends at its event, or else at an address or the end of the line. */
static size_t sample_head__read_untimed(struct sample_head *head, const struct word *words,
					size_t count)
{
	size_t end = 0, event = count;
	/* A comm such as dd ends one column before an address would. */
	bool starts_with_comm = count && words->width == COMM_WIDTH + 1 && head->is_padded;

	for (; end < count; end++) {
		/* The comm "tmux: server" is followed by columns, and an event follows them. */
		bool follows_column =
			end && (word__is_thread(words[end - 1]) || word__is_cpu(words[end - 1]));

		if (word__is_address_column(words[end]) && (end || !starts_with_comm))
			break;
		if (end && starts_with(words[end].start, "PERF_RECORD_"))
			break;
		if (word__is_event(words[end]) && (event == count || follows_column)) {
			event = end;
			if (follows_column)
				break;
		}
	}
	if (event < count) {
		sample_head__set_event(head, words[event].start, words[event].end);
		end = event;
	} else if (end) {
		head->rest = words[end - 1].end;
	}
	if (end > starts_with_comm && word__is_number(words[end - 1]) &&
	    words[end - 1].width >= PERIOD_WIDTH)
		sample_head__set_period(head, words[--end]);
	return end;
}

/* Whether the comm is aligned in its column or left out, and the next column has its width. */
static bool words__are_padded(const struct word *words, size_t count, size_t indent)
{
	size_t column = indent, i = 0;

	if (count > 1 && word__is_thread(words[0]) && word__is_number(words[1]))
		if (words[0].width >= TID_WIDTH && words[1].width == PERIOD_WIDTH)
			return true;
	while (i < count && column < COMM_WIDTH)
		column = indent + (words[i++].end - words->start);
	if (!indent || column != COMM_WIDTH)
		return false;
	return i == count || !word__is_number(words[i]) || words[i].width == TID_WIDTH ||
	       words[i].width == TID_WIDTH + 1 || words[i].width == WIDE_TID_WIDTH ||
	       words[i].width == PERIOD_WIDTH || words[i].width >= ADDRESS_WIDTH;
}

struct sample_head sample_head__parse(const char *line, size_t indent)
{
	struct sample_head head = { .pid = -1, .tid = -1, .cpu = -1, .rest = line };
	struct word words[MAX_HEAD_WORDS], word = word__first(line, indent);
	size_t count = 0;

	for (; *word.start && !word__is_time(word) && count < MAX_HEAD_WORDS; count++) {
		words[count] = word;
		word = word__after(word.end);
	}
	head.is_padded = words__are_padded(words, count, indent);
	if (word__is_time(word)) {
		sample_head__read_from_time(&head, word);
	} else {
		count = sample_head__read_untimed(&head, words, count);
	}
	sample_head__read_task(&head, words, count);
	return head;
}

const char *sample_head__find_frame(const struct sample_head *head, bool has_trace)
{
	struct word first = word__after(head->rest);
	/* Before a head without fields, the blanks are gone that would give the address its width.
	 */
	bool may_be_narrow = !has_trace || !head->fields;
	const char *found =
		may_be_narrow && word__consists_of(first, HEX_DIGITS) ? first.start : NULL;

	/* The data address of -F +addr comes earlier, and the target of a branch later. */
	for (struct word word = first; *word.start; word = word__after(word.end)) {
		if (!has_trace && starts_with(word.start, "=> "))
			break;
		if (word__is_address_column(word) && *word.end)
			found = word.start;
	}
	if (found && !may_be_narrow) {
		struct frame_text frame = frame_text__parse(found);

		/* A tracepoint's own text may have an address among its words. */
		if (!frame.dso.len && !frame.has_offset && *word__after(word__after(found).end).end)
			return NULL;
	}
	return found;
}

bool sample_head__is_certain(const struct sample_head *head)
{
	bool has_numbers = head->fields & (HEAD_TID | HEAD_CPU | HEAD_PERIOD);

	return head->is_padded || head->fields & HEAD_TIME ||
	       (head->fields & HEAD_EVENT && has_numbers) || sample_head__find_frame(head, true);
}

bool is_header_line(const struct sample_head *head, const char *line)
{
	return *line == '#' && (line[1] == ' ' || !(head->is_padded || head->fields & HEAD_TIME));
}

const char *sample_head__record(const struct sample_head *head)
{
	const char *text = head->fields == HEAD_COMM && !*head->rest ? head->comm.text : head->rest;

	text += strspn(text, BLANKS);
	return starts_with(text, "PERF_RECORD_") ? text + strlen("PERF_RECORD_") : NULL;
}
