/* SPDX-License-Identifier: GPL-2.0 */
/* A pprof profile, ours or another tool's, as a profile. */
#pragma once

#include "formats/job.h"

/* The window may still be gzipped. */
int pprof__read(struct load_job *job, struct error *err);
