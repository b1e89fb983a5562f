/* SPDX-License-Identifier: GPL-2.0 */
/* The test of a total, which nothing is taken out of. */
#pragma once

#include "stats/estimate.h"

/* It comes with its verdict. @costs is by run. */
struct change judge_total(const struct design *given, const struct cost *costs);
