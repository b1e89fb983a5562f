/* SPDX-License-Identifier: GPL-2.0 */
/* V8's .cpuprofile, as Node, Chrome, Deno and Bun write it. */
#pragma once

#include "formats/job.h"

int v8_profile__read(struct load_job *job, struct error *err);
