/* SPDX-License-Identifier: GPL-2.0 */
/* Gives a warning once, however many inputs it concerns. */
#pragma once

#include "lib/strlist.h"

/*
 * A warning about an input starts with its path and a colon. Those that differ only in that path
 * and in their figures become one, which starts "a.data and b.data:" or "all 10 inputs:". It has
 * the figures of the input with the highest percentage. @inputs are the paths of all inputs.
 */
void warnings__fold(struct strlist *warnings, const struct strlist *inputs);
