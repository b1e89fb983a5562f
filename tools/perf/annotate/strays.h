/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An optimizer leaves some instructions of an inlined function outside that function's ranges.
 * They then seem to be the caller's own, though their lines are in the text of the other.
 */
#pragma once

#include "annotate/body.h"

/* Gives the strays among the instructions from @first on to the nearest call of their function. */
void body__return_strays(struct body *body, size_t first);
