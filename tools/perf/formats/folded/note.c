// SPDX-License-Identifier: GPL-2.0
#include "formats/folded/note.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "lib/macros.h"

#define LEAD "# perfdelta"

static const struct {
	const char *key;
	double usual, most;
} facts[NR_FOLDED_FACTS] = {
	[FOLDED_RUNS] = { " runs=", 1, UINT32_MAX },
	[FOLDED_LOST] = { " lost=", .most = 1e38 },
	[FOLDED_THROTTLED] = { " throttled=", .most = 1e38 },
	[FOLDED_MULTIPLEXED] = { " multiplexed=", .most = 1e38 },
};

static bool folded_notes__tell(const struct folded_note *notes, size_t nr_sides, size_t fact)
{
	for (size_t side = 0; side < nr_sides; side++)
		if (notes[side].facts[fact] > facts[fact].usual)
			return true;
	return false;
}

void folded_notes__print(const struct folded_note *notes, size_t nr_sides, FILE *out)
{
	bool is_needed = false;

	for (size_t fact = 0; fact < NR_FOLDED_FACTS; fact++)
		is_needed |= folded_notes__tell(notes, nr_sides, fact);
	if (!is_needed)
		return;
	fputs(LEAD, out);
	for (size_t fact = 0; fact < NR_FOLDED_FACTS; fact++) {
		if (fact != FOLDED_RUNS && !folded_notes__tell(notes, nr_sides, fact))
			continue;
		for (size_t side = 0; side < nr_sides; side++)
			fprintf(out, "%s%.12g", side ? "," : facts[fact].key,
				notes[side].facts[fact]);
	}
	fputs(nr_sides > 1 ? " 0 0\n" : " 0\n", out);
}

static bool folded_note__add(struct folded_note *note, size_t fact, double value)
{
	note->facts[fact] += value;
	return value >= 0 && note->facts[fact] <= facts[fact].most &&
	       (fact != FOLDED_RUNS || value == floor(value));
}

bool folded_notes__add_line(struct folded_note notes[2], const char *line)
{
	if (!starts_with(line, LEAD " runs="))
		return true;
	for (size_t fact = 0; fact < NR_FOLDED_FACTS; fact++) {
		const char *found = strstr(line, facts[fact].key);
		char *end;

		if (!found)
			continue;

		double first = strtod(found + strlen(facts[fact].key), &end);
		double last = *end == ',' ? strtod(end + 1, &end) : first;

		if ((*end && *end != ' ') || !folded_note__add(&notes[0], fact, first) ||
		    !folded_note__add(&notes[1], fact, last))
			return false;
	}
	return true;
}
