/* SPDX-License-Identifier: GPL-2.0 */
/* A pprof profile, ours or another tool's, as a profile. */
#pragma once

#include "formats/job.h"

/* The memory that it may use is in proportion to job->stored_size. */
int pprof__read(struct load_job *job, struct error *err);
