/* SPDX-License-Identifier: GPL-2.0 */
/* A perf.data recording as a profile. */
#pragma once

#include "formats/job.h"

int perf_data__read(struct load_job *job, struct error *err);
