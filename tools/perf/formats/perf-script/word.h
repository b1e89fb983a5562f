/* SPDX-License-Identifier: GPL-2.0 */
/* The words of a line, and the widths of the columns that perf pads them to. */
#pragma once

#include "lib/macros.h"

#define BLANKS " \t"
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"

/* Each but the comm's includes the blank before it. Newer versions of perf widen the tid. */
enum { COMM_WIDTH = 16, TID_WIDTH = 6, WIDE_TID_WIDTH = 8 };
enum { TIME_WIDTH = 14, PERIOD_WIDTH = 11, ADDRESS_WIDTH = 17 };

struct word {
	const char *start, *end;
	size_t width; /* With the blanks before it. */
};

/* At the end of the line, the word is empty. */
static inline struct word word__after(const char *text)
{
	struct word word = { .start = text };

	while (*word.start == ' ' || *word.start == '\t')
		word.start++;
	for (word.end = word.start; *word.end && *word.end != ' ' && *word.end != '\t';)
		word.end++;
	word.width = word.end - text;
	return word;
}

static inline struct word word__first(const char *line, size_t indent)
{
	struct word word = word__after(line);

	word.width += indent + 1;
	return word;
}

static inline const char *skip_digits(const char *text)
{
	while (*text >= '0' && *text <= '9')
		text++;
	return text;
}

static inline bool word__consists_of(struct word word, const char *set)
{
	return word.start < word.end && word.start + strspn(word.start, set) == word.end;
}
