/* SPDX-License-Identifier: GPL-2.0 */
/* From inputs to profiles. */
#pragma once

#include "formats/job.h"

/* Loads the inputs side by side, and adds them to @profiles in their order. */
int profiles__load(struct profiles *profiles, const struct load_input *inputs, size_t nr_inputs,
		   const struct load_opts *opts, struct error *err);
