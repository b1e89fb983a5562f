/* SPDX-License-Identifier: GPL-2.0 */
/* What a mistyped word was meant to be. */
#pragma once

#include "lib/macros.h"

/* Set @typed, leave the rest zero, and offer each word that would have been right. */
struct suggestion {
	const char *typed;
	const char *nearest; /* NULL while none is near enough. */
	size_t distance;
};

/* Borrows @word. Of two that are equally near, the first stays. */
void suggestion__offer(struct suggestion *suggestion, const char *word);
