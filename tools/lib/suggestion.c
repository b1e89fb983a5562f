// SPDX-License-Identifier: GPL-2.0
#include "lib/suggestion.h"

#include <ctype.h>

/* A word that takes more edits than this is another word. */
#define MAX_EDITS 2

/* Whether @budget letters added, dropped, replaced or swapped turn @a into @b, case aside. */
static bool within(const char *a, const char *b, size_t budget)
{
	for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); b++)
		a++;
	if (!*a || !*b)
		return strnlen(*a ? a : b, budget + 1) <= budget;
	if (!budget)
		return false;
	budget--;
	return within(a + 1, b, budget) || within(a, b + 1, budget) ||
	       within(a + 1, b + 1, budget) ||
	       (a[0] == b[1] && a[1] == b[0] && within(a + 2, b + 2, budget));
}

void suggestion__offer(struct suggestion *suggestion, const char *word)
{
	/* Two edits lead from any short word to any other. */
	size_t allowed = strlen(word) > 4 ? MAX_EDITS : 1;
	size_t limit = suggestion->nearest ? min(suggestion->distance, allowed + 1) : allowed + 1;

	for (size_t distance = 0; distance < limit; distance++) {
		if (within(suggestion->typed, word, distance)) {
			suggestion->nearest = word;
			suggestion->distance = distance;
			return;
		}
	}
}
