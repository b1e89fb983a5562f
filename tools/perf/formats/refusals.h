/* SPDX-License-Identifier: GPL-2.0 */
/* Binary files that are recognised only to tell the user how to get a format that we read. */
#pragma once

#include "formats/job.h"

bool refused_format__probe(const struct window *window);
int refused_format__refuse(struct load_job *job, struct error *err);
