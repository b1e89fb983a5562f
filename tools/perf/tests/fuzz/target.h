/* SPDX-License-Identifier: GPL-2.0 */
/* What libFuzzer's inputs are fed to. A target runs in an empty folder of its own. */
#pragma once

#include "lib/macros.h"

/* The file in that folder that holds the input. */
#define INPUT "input"

struct target {
	const char *name; /* Also that of its folder of seeds: see ../seeds.py. */
	void (*feed)(const struct target *target, const uint8_t *data, size_t size);
	/* Command lines, up to a NULL. An input's size picks one, so a saved input repeats its run.
	 */
	const char *const *commands;
	bool keeps_size; /* Its inputs are full of offsets, which an insertion would spoil. */
};

extern const struct target targets[];
extern const size_t nr_targets;
