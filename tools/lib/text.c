// SPDX-License-Identifier: GPL-2.0
#include "lib/text.h"

#include <wchar.h>

#include "lib/alloc.h"

#define ESCAPE_FORMAT "\\x%02x"
#define ESCAPE_WIDTH 4
#define LAST_CODE_POINT 0x10ffff

struct character {
	size_t size, width;
	bool valid, printable;
};

/* These take no room, but turn the rest of the line around. */
static bool is_bidi_control(wchar_t code)
{
	return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/* What is not valid is taken a byte at a time. */
static struct character character__read(const char *text)
{
	mbstate_t state = { 0 };
	wchar_t code;
	size_t size = mbrtowc(&code, text, strnlen(text, MB_CUR_MAX), &state);

	if (size > MB_CUR_MAX || code > LAST_CODE_POINT)
		return (struct character){ .size = 1, .width = ESCAPE_WIDTH };
	if (wcwidth(code) < 0 || is_bidi_control(code))
		return (struct character){ size, size * ESCAPE_WIDTH, .valid = true };
	return (struct character){ size, wcwidth(code), .valid = true, .printable = true };
}

/* How many bytes of printable ASCII @text starts with. Most names hold nothing else. */
static size_t plain_span(const char *text)
{
	size_t len = 0;

	while (text[len] >= ' ' && text[len] <= '~')
		len++;
	return len;
}

static void character__print(const struct character *character, const char *bytes, FILE *out)
{
	for (size_t i = 0; i < character->size; i++)
		fprintf(out, character->printable ? "%c" : ESCAPE_FORMAT, (unsigned char)bytes[i]);
}

size_t text__fputs_cut(const char *text, size_t limit, FILE *out)
{
	size_t width = min(plain_span(text), limit);

	fwrite_unlocked(text, 1, width, out);
	for (text += width; *text;) {
		struct character character = character__read(text);

		if (character.width > limit - width)
			break;
		character__print(&character, text, out);
		width += character.width;
		text += character.size;
	}
	return width;
}

void text__fputs(const char *text, FILE *out)
{
	text__fputs_cut(text, SIZE_MAX, out);
}

char *text__printable(const char *text, size_t limit)
{
	char *shown;
	size_t size;
	FILE *out = allocated(open_memstream(&shown, &size));

	text__fputs_cut(text, limit, out);
	if (fclose(out))
		out_of_memory();
	return shown;
}

size_t text__width(const char *text)
{
	size_t width = plain_span(text);

	for (text += width; *text;) {
		struct character character = character__read(text);

		width += character.width;
		text += character.size;
	}
	return width;
}

void text__pad(size_t columns, FILE *out)
{
	while (columns--)
		putc_unlocked(' ', out);
}

char *text__to_utf8(const char *text)
{
	char *copy = xcalloc(strlen(text) + 1, ESCAPE_WIDTH);
	size_t plain = plain_span(text);
	char *end = mempcpy(copy, text, plain);

	for (text += plain; *text;) {
		struct character character = character__read(text);

		if (character.valid)
			end = mempcpy(end, text, character.size);
		else
			end += snprintf(end, ESCAPE_WIDTH + 1, ESCAPE_FORMAT, (unsigned char)*text);
		text += character.size;
	}
	return copy;
}
