/* SPDX-License-Identifier: GPL-2.0 */
/* The maps of stacks that bpftrace prints. */
#pragma once

#include "formats/job.h"

bool bpftrace__probe(const struct window *window);
int bpftrace__read(struct load_job *job, struct error *err);
