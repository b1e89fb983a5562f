/* SPDX-License-Identifier: GPL-2.0 */
/* A linker may fold equal functions into one, which then has all their names. */
#pragma once

#include "match/names.h"

/* Calls each function that has several names by one that all sides have, if there is one. */
void names__choose_aliases(struct names *names);
