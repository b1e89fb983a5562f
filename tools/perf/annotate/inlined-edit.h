/* SPDX-License-Identifier: GPL-2.0 */
/* From a line whose cost changed to the edited function that is inlined there. */
#pragma once

#include "annotate/annotation.h"

/*
 * @line is a source line in a view that is not expanded. If it was not edited itself, and its
 * change comes from an inlined function that was, returns the line that changed most there. Else
 * @line.
 */
struct annotation_line annotation__trace_to_edit(const struct annotation *annotation,
						 const struct annotation_line *line);
