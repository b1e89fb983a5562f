/* SPDX-License-Identifier: GPL-2.0 */
/* The files of valgrind's callgrind and cachegrind. */
#pragma once

#include "formats/job.h"

bool callgrind__probe(const struct window *window);
int callgrind__read(struct load_job *job, struct error *err);
