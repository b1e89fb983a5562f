/* SPDX-License-Identifier: GPL-2.0 */
/* Where in a function's own code its cost changed: in which lines, and in whose source. */
#pragma once

#include "findings/finding.h"

/* Fills in `lines`, `lines_of` and `inlined`. The finding's `included` must be known. */
void finding__add_lines(struct finding *finding, const struct result *result, size_t side);
