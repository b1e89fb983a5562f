/* SPDX-License-Identifier: GPL-2.0 */
/* Gives the parts of several profiles their canonical names. */
#pragma once

#include "match/names.h"

/* Names all profiles, which were loaded with at least @needs. Warns of renames that go unused. */
void names__pair(struct names *names, unsigned int needs, struct strlist *warnings);
