/* SPDX-License-Identifier: GPL-2.0 */
/* Makes an annotation, lays out its lines, and gives their costs. */
#pragma once

#include "annotate/annotation.h"

/*
 * Borrows @result, whose profiles need symbols but no lines. It has no lines until it is laid out.
 * If the function has no samples of its own in @table, fills @err and returns NULL.
 */
struct annotation *annotation__new(const struct result *result, const struct table *table,
				   const struct annotate_target *target,
				   const struct annotate_opts *opts, struct error *err);
void annotation__delete(struct annotation *annotation); /* Accepts NULL. */
DEFINE_SCOPED(annotation)

/* Instructions under the source for one side, and only source for two. */
struct annotate_view annotation__default_view(const struct annotation *annotation);
/* Replaces the lines. It reads no file, so it is quick enough for a key press. */
void annotation__lay_out(struct annotation *annotation, struct annotate_view view);

/* The mean of a run, in the side's unit. */
double annotation__amount(const struct annotation *annotation, const struct cost *cost,
			  size_t side);
/* Of the function's own cost on that side. */
double annotation__percent(const struct annotation *annotation, const struct cost *cost,
			   size_t side);
/* New less old: amounts, or with `shares_only` percentages of the totals. NAN unless both exist. */
double annotation__change(const struct annotation *annotation, const struct annotation_line *line);
/* The same in words, such as +46.5 ms. Empty where nothing changed. */
struct phrase annotation__describe_change(const struct annotation *annotation,
					  const struct annotation_line *line);
