/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which source lines of several profiles are the same line. First the functions are paired, as
 * blocks of text, and then the lines within each: see function-text.h.
 */
#pragma once

#include "match/names.h"

/* Fills `srclines` and `srcfiles` of each profile, whose functions and frames must have names. */
void names__add_sources(struct names *names, struct strlist *warnings);
