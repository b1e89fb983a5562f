/* SPDX-License-Identifier: GPL-2.0 */
/* The # lines of -c change that tell what the samples missed, and how that was allowed for. */
#pragma once

#include "table/changes.h"

/* @suffix follows each line's title, to tell the sides apart if there are more than two. */
void contrast__note_coverage(const struct contrast *contrast, struct table *table,
			     const char *suffix);
