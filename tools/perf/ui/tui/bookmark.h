/* SPDX-License-Identifier: GPL-2.0 */
/* A place in an annotation that outlasts its lines. */
#pragma once

#include "annotate/annotate.h"

/* What may stand for a line in another view, the best first. */
struct bookmark {
	VECTOR(struct landmark) landmarks;
};

struct bookmark bookmark__init(const struct annotation *annotation, size_t line);
void bookmark__exit(struct bookmark *bookmark);
/* The line that the bookmark leads to in the present view, or NO_TARGET. */
size_t bookmark__find(const struct bookmark *bookmark, const struct annotation *annotation);
