// SPDX-License-Identifier: GPL-2.0
#include "formats/folded/syntax.h"
#include "formats/perf-script/head.h"
#include "formats/perf-script/read.h"

enum { PROBED_LINES = 256 };

/* A right-aligned name with a count is still a folded stack. */
static bool is_surely_head(const struct sample_head *head, const char *line)
{
	if (head->fields == HEAD_COMM && !*head->rest && folded__ends_in_count(line))
		return false;
	return sample_head__is_certain(head);
}

/* Such a line may as well be a folded stack, as "worker 17 state: 3" is. */
static bool is_loose(const struct sample_head *head)
{
	return !head->is_padded && !(head->fields & HEAD_TIME);
}

/* Where every line ends in a number, as in folded stacks, each has to be a head beyond doubt. */
bool perf_script__probe(const struct window *window)
{
	const char *bytes = (const char *)window__data(window);
	size_t size = window__available(window), nr_lines = 0, nr_heads = 0, nr_frames = 0;
	bool may_be_folded = true, has_header = false, is_doubtful = false;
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
		struct sample_head head = sample_head__parse(line, lines.indent);
		long double count;

		has_header |= starts_with(line, "# captured on");
		if (is_header_line(&head, line) || is_unused_field(line))
			continue;
		nr_lines++;
		nr_heads += is_surely_head(&head, line);
		nr_frames += is_stack_line(&lines, line) && starts_with_address(line);
		is_doubtful |= strchr(line, ';') || is_loose(&head);
		may_be_folded &=
			folded__take_count(line, &count) || folded__take_lone_count(line, &count);
	}
	if (!nr_lines)
		return has_header;
	if (may_be_folded)
		return nr_heads == nr_lines && !is_doubtful;
	return 4 * (nr_heads + nr_frames) >= nr_lines;
}
