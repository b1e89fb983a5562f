/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the formats apart, by content. */
#pragma once

#include "formats/job.h"

/* Hands @window, of which nothing has been consumed, to the reader of its format. */
int profile__read(struct profile *profile, struct window *window, struct load_job *job,
		  struct error *err);
/* Whether @path is perf.data, as far as that can be told without consuming any of it. */
bool is_recording(const char *path);
