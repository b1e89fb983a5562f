/* SPDX-License-Identifier: GPL-2.0 */
/* Traces a change in cost to an edited function that is inlined in the annotated one. */
#pragma once

#include "annotate/annotation.h"

/*
 * @line is a source line in a view that is not expanded. If it was not edited itself, and its
 * change comes from an inlined function that was, returns the line that changed most there. Else
 * @line.
 */
struct annotation_line annotation__trace_to_edit(const struct annotation *annotation,
						 const struct annotation_line *line);

/*
 * The innermost edited function whose inlined copies together changed by more than @least, in the
 * same direction. NULL if there is none. The name belongs to @annotation.
 */
const char *annotation__find_edited(const struct annotation *annotation, double least);
