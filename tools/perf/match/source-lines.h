/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which source lines of several profiles are the same line. A line is known by its block, which is
 * the text of the function that it is in, and by its distance from that block's first line.
 */
#pragma once

#include "match/names.h"

/* Fills `srclines` and `srcfiles` of each profile, whose functions and frames must have names. */
void names__add_sources(struct names *names);
