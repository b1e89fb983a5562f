/* SPDX-License-Identifier: GPL-2.0 */
/* Tells which calls that one side lacks are moves. Documentation/findings.adoc has the method. */
#pragma once

#include "findings/moves.h"

/* Finds the moves in @paths, and undoes them there. */
struct moves paths__extract_moves(struct paths *paths);
