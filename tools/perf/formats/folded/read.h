/* SPDX-License-Identifier: GPL-2.0 */
/* Folded stacks as a profile. */
#pragma once

#include "formats/job.h"

/* Under load_opts.both_sides, a file with two counts on each line gives two profiles. */
int folded__read(struct load_job *job, struct error *err);
