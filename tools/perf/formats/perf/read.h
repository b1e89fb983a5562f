/* SPDX-License-Identifier: GPL-2.0 */
/* A perf.data recording as a profile. */
#pragma once

#include "formats/job.h"

/* Takes over @window. */
int profile__from_perf(struct profile *profile, struct window *window, struct load_job *job,
		       struct error *err);
