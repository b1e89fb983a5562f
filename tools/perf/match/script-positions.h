/* SPDX-License-Identifier: GPL-2.0 */
/* Which functions of a script are the same, where only their positions tell namesakes apart. */
#pragma once

#include "match/namesakes.h"

/*
 * Gives each of @all that has a line the mark ":LINE:COLUMN", with its position in the newest
 * version of its file. Two functions of one name and file are then the same if their marks are.
 */
void script_positions__align(struct namesake *all, size_t count, struct pool *strings);
