/* SPDX-License-Identifier: GPL-2.0 */
/* What a bisection found, in sentences and a plot. They hold the subjects of commits. */
#pragma once

#include "revisions/bisection.h"

void bisection__describe(const struct bisection *bisection, struct strlist *lines);
/* A line for each commit that was measured or skipped, for a font of fixed width. */
void bisection__plot(const struct bisection *bisection, struct strlist *lines);
