/* SPDX-License-Identifier: GPL-2.0 */
/* The syntax of a line of folded stacks: main;parse;read_[k] 40 */
#pragma once

#include <stdio.h>

#include "lib/macros.h"

/* If the last word of @line is a count and not its only word, cuts it off and returns true. */
bool folded__take_count(char *line, long double *count);
/* If @line is nothing but a count, empties it and returns true. */
bool folded__take_lone_count(char *line, long double *count);
/* Cuts the first frame off *@rest, which is NULL after the last. */
char *folded__take_frame(char **rest);
/* Turns a frame's text into its name, in place, and returns its level. */
uint32_t folded__read_frame(char *text);

/* Whether the last word of @name would be taken for a count. */
bool folded__ends_in_count(const char *name);
/* The reverse of folded__read_frame(), to be freed. */
char *folded__spell_frame(const char *name, uint32_t level);
