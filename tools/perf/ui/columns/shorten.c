// SPDX-License-Identifier: GPL-2.0
#include "ui/columns/shorten.h"

#include "lib/text.h"
#include "lib/vector.h"

#define ELLIPSIS "..."
#define MAX_KEPT_DEPTH 3

/* The length of the C++ operator's name, or of the ->, that @text starts with; or 0. */
static size_t operator_length(const char *text)
{
	size_t word = strlen("operator");

	if (starts_with(text, "operator"))
		return word + (starts_with(text + word, "()") ? 2 : strspn(text + word, "<=>-"));
	return starts_with(text, "->") ? 2 : 0;
}

/* Leaves out what is within more than @kept pairs of @brackets, where that saves room. */
static char *collapse(const char *name, const char brackets[2], size_t kept)
{
	VECTOR(char) out = { 0 };
	size_t depth = 0, opened = 0;

	for (const char *at = name; *at;) {
		size_t len = operator_length(at);

		if (!len && *at == brackets[1] && depth && depth-- == kept + 1 &&
		    out.len - opened > strlen(ELLIPSIS)) {
			out.len = opened;
			vector__append(&out, ELLIPSIS, strlen(ELLIPSIS));
		}
		/* A bracket after a blank holds the file; one at the start, a Rust type. */
		if (!len && *at == brackets[0] && (depth || (at > name && at[-1] != ' ')) &&
		    depth++ == kept)
			opened = out.len + 1;
		vector__append(&out, at, len ?: 1);
		at += len ?: 1;
	}
	vector__push(&out, '\0');
	return out.items;
}

static char *keep_end(const char *name, size_t width)
{
	size_t len = strlen(name), room = width - min(width, strlen(ELLIPSIS));
	const char *end = name + len - min(len, room);

	/* Never cuts within a UTF-8 character. */
	while ((*end & 0xc0) == 0x80 || text__width(end) > room)
		end++;
	return xasprintf(ELLIPSIS "%s", end);
}

char *text__shorten(const char *name, size_t width)
{
	AUTO_FREE char *text = xstrdup(name);

	for (int kept = MAX_KEPT_DEPTH; kept >= -1 && text__width(text) > width; kept--) {
		AUTO_FREE char *longer = text;

		text = kept < 0 ? collapse(longer, "()", 0) : collapse(longer, "<>", kept);
	}
	return text__width(text) > width ? keep_end(text, width) : steal(text);
}
