// SPDX-License-Identifier: GPL-2.0
#include "formats/folded/syntax.h"
#include "formats/perf-script/read.h"
#include "formats/perf-script/syntax.h"

enum { PROBED_LINES = 256 };

/* Whether @line can hardly be anything but the head of a sample. */
static bool is_surely_head(const struct lines *lines, const char *line)
{
	struct sample_head head = sample_head__parse(line, lines->indent);
	unsigned int numbers = head.fields & (HEAD_TID | HEAD_CPU | HEAD_PERIOD);

	if (head.is_padded)
		return head.fields != HEAD_COMM || *head.rest || !folded__ends_in_count(line);
	if (head.fields & HEAD_TIME)
		return numbers || head.fields & HEAD_EVENT || !*head.rest ||
		       sample_head__find_frame(&head, false);
	if (head.fields & HEAD_EVENT && numbers && !*head.rest)
		return true;
	/* An address that fills its column, with or without fields before it. */
	return head.fields ? sample_head__find_frame(&head, true) != NULL :
			     starts_with_address(line);
}

/* Where every line ends in a number, as in folded stacks, each has to be a head beyond doubt. */
bool perf_script__probe(const struct window *window)
{
	const char *bytes = (const char *)window__data(window);
	size_t size = window__available(window), nr_lines = 0, nr_heads = 0, nr_frames = 0;
	bool may_be_folded = true, has_header = false, has_calls = false;
	char *line;

	if (!size || memchr(bytes, '\0', size))
		return false;
	/* The window may end within a line. */
	if (size < (size_t)window->stat.st_size)
		while (size > 1 && bytes[size - 1] != '\n' && bytes[size - 1] != '\r')
			size--;

	CLEANUP(lines__exit)
	struct lines lines = { .file = allocated(fmemopen((void *)bytes, size, "r")) };

	while (nr_lines < PROBED_LINES && (line = lines__next(&lines))) {
		has_header |= starts_with(line, "# captured on");
		if (*line == '#')
			continue;
		nr_lines++;
		nr_heads += is_surely_head(&lines, line);
		nr_frames += is_stack_line(&lines, line) && starts_with_address(line);
		has_calls |= strchr(line, ';') != NULL;

		long double count;

		may_be_folded &=
			folded__take_count(line, &count) || folded__take_lone_count(line, &count);
	}
	if (!nr_lines)
		return has_header;
	if (may_be_folded)
		return nr_heads == nr_lines && !has_calls;
	return 4 * (nr_heads + nr_frames) >= nr_lines;
}
