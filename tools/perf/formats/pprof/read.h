/* SPDX-License-Identifier: GPL-2.0 */
/* A pprof profile, ours or another tool's, as a profile. */
#pragma once

#include "formats/job.h"

/* @stored_size is that of the file before it was unzipped, and bounds the memory that is used. */
int profile__from_pprof(struct profile *profile, struct window *window, uint64_t stored_size,
			struct load_job *job, struct error *err);
