/* SPDX-License-Identifier: GPL-2.0 */
/* The text that `perf script` prints. */
#pragma once

#include "formats/job.h"

bool perf_script__probe(const struct window *window);
int perf_script__read(struct load_job *job, struct error *err);
