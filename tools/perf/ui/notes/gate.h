/* SPDX-License-Identifier: GPL-2.0 */
/* The gate's outcome, with the sentences that explain it. */
#pragma once

#include "table/result.h"

/* Takes a result whose tables are judged, and still have all their rows. */
struct gate result__gate(const struct result *result);
