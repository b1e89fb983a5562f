// SPDX-License-Identifier: GPL-2.0
#include "formats/folded/syntax.h"

#include <ctype.h>
#include <math.h>

#include "lib/vector.h"

#define BLANKS " \t"
#define MARK_LENGTH (sizeof("_[k]") - 1)
#define ESCAPE_LENGTH (sizeof("\\x3b") - 1)

/* Where the last word starts; @text itself if there is only one. */
static const char *last_word(const char *text)
{
	const char *at = text + strlen(text);

	while (at > text && !isblank((unsigned char)at[-1]))
		at--;
	return at;
}

static bool parse_count(const char *word, long double *count)
{
	char *end;

	/* strtold() would take a sign, 0x1f and inf as well. */
	if ((!isdigit((unsigned char)*word) && *word != '.') ||
	    word[strspn(word, "0123456789.eE+-")])
		return false;
	*count = strtold(word, &end);
	return !*end;
}

bool folded__take_count(char *line, long double *count)
{
	size_t len = last_word(line) - line;

	if (!len || !parse_count(line + len, count))
		return false;
	while (len && isblank((unsigned char)line[len - 1]))
		len--;
	line[len] = '\0';
	return true;
}

bool folded__take_lone_count(char *line, long double *count)
{
	if (!parse_count(line, count))
		return false;
	*line = '\0';
	return true;
}

bool folded__ends_in_count(const char *name)
{
	const char *word = last_word(name);

	return word > name && parse_count(word, &(long double){ 0 });
}

char *folded__take_frame(char **rest)
{
	char *start = *rest + strspn(*rest, BLANKS), *at = start;

	/* The one in [u8; 4] ends no frame. A JVM signature opens brackets that it never closes. */
	for (size_t open = 0; *(at += strcspn(at, ";[]")); at++) {
		if (*at == '[')
			open++;
		else if (*at == ']')
			open -= open > 0;
		else if (!open || at[1 + strcspn(at + 1, ";[]")] != ']')
			break;
	}
	*rest = *at ? at + 1 : NULL;
	while (at > start && isblank((unsigned char)at[-1]))
		at--;
	*at = '\0';
	return start;
}

/* Kernel, JIT-compiled, inlined or waker; async-profiler's digits are tiers. 0 if there is none. */
static char mark_of(const char *text, size_t len)
{
	const char *mark = text + len - min(len, MARK_LENGTH);

	if (len > MARK_LENGTH && starts_with(mark, "_[") && strchr("kjiw01", mark[2]) &&
	    mark[3] == ']')
		return mark[2];
	return 0;
}

/* The character that an escape at @text stands for, if it is one that we would write; else 0. */
static char escaped_at(const char *text)
{
	char c;

	if (text[0] != '\\' || text[1] != 'x' || !isxdigit((unsigned char)text[2]) ||
	    !isxdigit((unsigned char)text[3]))
		return 0;
	c = (char)strtol((char[]){ text[2], text[3], '\0' }, NULL, 16);
	return iscntrl((unsigned char)c) || strchr(" #;[\\]", c) ? c : 0;
}

uint32_t folded__read_frame(char *text)
{
	size_t len = strlen(text);
	char mark = mark_of(text, len), *to;

	if (mark)
		text[len - MARK_LENGTH] = '\0';
	to = strchrnul(text, '\\');
	for (const char *from = to; *from; to++) {
		char c = escaped_at(from);

		*to = c ?: *from;
		from += c ? ESCAPE_LENGTH : 1;
	}
	*to = '\0';
	return mark == 'k' ? 'k' : '.';
}

static bool needs_escape(const char *name, size_t len, size_t first_bracket, size_t at)
{
	switch (name[at]) {
	case ';':
		return true;
	case ' ':
		return !at || at == len - 1;
	case '#':
		return !at;
	case '\\':
		return escaped_at(name + at);
	case ']': /* It would end a mark, or join this frame to one with an open bracket. */
		return (at == len - 1 && mark_of(name, len)) || at == first_bracket;
	default:
		return iscntrl((unsigned char)name[at]);
	}
}

char *folded__spell_frame(const char *name, uint32_t level)
{
	size_t len = strlen(name), first_bracket = strcspn(name, "[]");
	char *text = xcalloc(len + 1, ESCAPE_LENGTH + 1), *to = text;

	for (size_t i = 0; i < len; i++) {
		if (needs_escape(name, len, first_bracket, i))
			to += sprintf(to, "\\x%02x", (unsigned char)name[i]);
		else
			*to++ = name[i];
	}
	if (level == 'k')
		memcpy(to, "_[k]", MARK_LENGTH + 1);
	return text;
}
