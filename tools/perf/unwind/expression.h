/* SPDX-License-Identifier: GPL-2.0 */
/* The DWARF expressions that call frame information may hold. libdw parses but cannot run them. */
#pragma once

#include <elfutils/libdw.h>

#include "unwind/state.h"

struct expression {
	const Dwarf_Op *ops;
	size_t len;
	bool is_address; /* What it computes is where the value lies. */
};

/* False if it needs what @state lacks, is malformed, or does not end soon. */
bool expression__evaluate(const struct expression *expression, struct thread_state *state,
			  uint64_t cfa, uint64_t *value);
