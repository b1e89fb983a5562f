/* SPDX-License-Identifier: GPL-2.0 */
/* Tells which added line is a removed line after an edit. */
#pragma once

#include "annotate/body.h"

/* By row: the other version of an edited line, or NO_ROW. The caller frees it. */
uint32_t *body__pair_edits(const struct body *body, struct annotate_view view);
