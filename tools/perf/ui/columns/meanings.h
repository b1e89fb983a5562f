/* SPDX-License-Identifier: GPL-2.0 */
/* The columns, explained for a reader who does not have the manual. */
#pragma once

#include "ui/columns/hpp.h"

/* A heading that no other column of the list has. The caller frees it. */
char *perf_hpp_fmt__title(const struct perf_hpp_fmt *fmt);
/* Whole sentences. */
const char *perf_hpp_fmt__meaning(const struct perf_hpp_fmt *fmt);
