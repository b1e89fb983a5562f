/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a function's machine code is what it was in the baseline. */
#pragma once

#include "match/names.h"

enum code_change { CODE_UNKNOWN, CODE_SAME, CODE_CHANGED };

#define ANY_DSO UINT32_MAX

/*
 * @symbol and @dso are name ids. This may open binaries, and keeps what it learns in @names, so it
 * is for one thread at a time.
 */
enum code_change names__code_change(struct names *names, uint32_t symbol, uint32_t dso,
				    unsigned int side);
