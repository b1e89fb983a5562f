/* SPDX-License-Identifier: GPL-2.0 */
/* Profiles in JSON: V8's .cpuprofile and speedscope's. */
#pragma once

#include "formats/job.h"

bool json_profile__probe(const struct window *window);
int json_profile__read(struct load_job *job, struct error *err);
