// SPDX-License-Identifier: GPL-2.0
#include "formats/perf-script/syntax.h"

#include <ctype.h>

#include "formats/perf-script/word.h"

#define INLINED_MARK " (inlined)"

bool starts_with_address(const char *line)
{
	return word__consists_of(word__after(line), HEX_DIGITS);
}

bool is_stack_line(const struct lines *lines, const char *line)
{
	struct word word = word__first(line, lines->indent);
	bool has_tab = memchr(line - lines->indent, '\t', lines->indent);

	if (!word__consists_of(word, HEX_DIGITS))
		return has_tab && frame_text__parse(line).dso.len;
	return has_tab || word.width > ADDRESS_WIDTH + 1 ||
	       (!lines->indent && word.width == ADDRESS_WIDTH);
}

/* The bracket that opens the dso at the end of a frame. Both a name and a path may hold others. */
static const char *find_dso(const char *text, const char *end)
{
	size_t depth = 0;

	if (end == text || end[-1] != ')')
		return NULL;
	for (const char *at = end - 1; at > text; at--) {
		depth += *at == ')';
		if (*at != '(')
			continue;
		if (!isblank((unsigned char)at[-1]))
			depth -= depth > 0;
		else if (depth <= 1 || at[1] == '/')
			return at;
		else
			depth--;
	}
	return NULL;
}

/* Where a frame ends, and the fields begin that may follow it in a sample without a stack. */
static const char *find_frame_end(const char *text)
{
	const char *dso = strstr(text, " (/") ?: strstr(text, " ([");
	const char *end = text + strlen(text), *close;

	for (struct word word = word__after(word__after(text).end); *word.start;
	     word = word__after(word.end))
		if (is_unused_field(word.start) || (dso && word.start > dso && *word.start == '='))
			return word.end - word.width;
	close = dso ? strrchr(dso, ')') : NULL;
	return close ? close + 1 : end;
}

/* Cuts +0x1c off the symbol. */
static void frame_text__take_offset(struct frame_text *frame)
{
	struct substring *symbol = &frame->symbol;
	const char *plus = memrchr(symbol->text, '+', symbol->len);
	char *end;

	if (!plus)
		return;

	uint64_t offset = strtoull(plus + 1, &end, 16);

	if (starts_with(plus, "+0x") && end == symbol->text + symbol->len) {
		frame->symbol_offset = offset;
		frame->has_offset = true;
		symbol->len = plus - symbol->text;
	} else if (plus > symbol->text && plus[-1] == '[' && *end == ']' &&
		   end + 1 == symbol->text + symbol->len) {
		/* simpleperf writes libc.so[+41107f] for code without a symbol. */
		frame->address = offset;
		symbol->len = 0;
	}
}

struct frame_text frame_text__parse(const char *line)
{
	struct word address = word__after(line);
	struct frame_text frame = { 0 };
	const char *start = address.end, *end = find_frame_end(start), *dso = find_dso(start, end);

	if (word__consists_of(address, HEX_DIGITS))
		frame.address = strtoull(line, NULL, 16);
	if (dso) {
		frame.dso = (struct substring){ dso + 1, end - dso - 2 };
		frame.is_inlined = substring__is(frame.dso, "inlined");
		frame.dso.len *= !frame.is_inlined;
		end = dso;
	}
	while (start < end && isblank((unsigned char)*start))
		start++;
	while (start < end && isblank((unsigned char)end[-1]))
		end--;
	frame.symbol = (struct substring){ start, end - start };
	frame.has_symbol_field = start < end || (dso && dso - address.end > 1);
	frame_text__take_offset(&frame);
	if (substring__is(frame.symbol, "[unknown]") ||
	    (substring__is(frame.symbol, "unknown") && substring__is(frame.dso, "unknown")))
		frame.symbol.len = 0;
	return frame;
}

bool srcline_text__parse(struct srcline_text *srcline, const char *line)
{
	bool is_inlined = ends_with(line, INLINED_MARK);
	size_t len = strlen(line) - (is_inlined ? strlen(INLINED_MARK) : 0);
	const char *colon = memrchr(line, ':', len), *bracket = memrchr(line, '[', len);
	const char *plus = memrchr(line, '+', len);

	*srcline = (struct srcline_text){ .is_inlined = is_inlined };
	if (colon && colon + 1 < line + len && skip_digits(colon + 1) == line + len) {
		srcline->line = strtoul(colon + 1, NULL, 10);
		if (!starts_with(line, "??:"))
			srcline->file = (struct substring){ line, colon - line };
		return true;
	}
	/* Without debug information, perf prints libc.so.6[3f9c0] or parse+28. */
	if (bracket && bracket > line && bracket[1 + strspn(bracket + 1, HEX_DIGITS)] == ']')
		return line[len - 1] == ']' && bracket[-1] != ' ';
	return starts_with(line, "??:") || (plus && plus[1] && skip_digits(plus + 1) == line + len);
}

bool is_unused_field(const char *line)
{
	static const char *const starts[] = {
		"ilen: ", "insn: ", "ABI:", "IPC: ", "tracing data:", "instruction trace error "
	};

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (starts_with(line, starts[i]))
			return true;
	/* A branch, as in 0x4011d6/0x401200/P/-/-/0. */
	if (starts_with(line, "0x")) {
		char next = line[2 + strspn(line + 2, HEX_DIGITS)];

		return next == '/' || next == '(';
	}
	/* A line of -F +srccode. */
	return *line == '|' && isdigit((unsigned char)line[1]);
}

char *substring__unescape(struct substring part)
{
	char *copy = xstrndup(part.text, part.len), *out = copy;

	for (const char *in = copy; *in; out++) {
		if (starts_with(in, "\\x") && strspn(in + 2, HEX_DIGITS) >= 2 &&
		    !starts_with(in + 2, "00")) {
			*out = (char)strtoul((char[]){ in[2], in[3], '\0' }, NULL, 16);
			in += strlen("\\xNN");
		} else {
			*out = *in++;
		}
	}
	*out = '\0';
	return copy;
}
