/* SPDX-License-Identifier: GPL-2.0 */
/* The columns of how often a function was called. */
#pragma once

#include "ui/columns/hpp-kind.h"

/* Those of one side; and those of the baseline and a later side, as in 1000 -> 2000. */
extern const struct hpp_kind hpp_calls, hpp_compared_calls;
