/* SPDX-License-Identifier: GPL-2.0 */
/* --fail-above: whether anything grew by more than a share of the baseline's total. */
#pragma once

#include "compare/result.h"

/* Takes a result whose tables are judged, and still have all their rows. */
struct gate gate__decide(const struct result *result);
