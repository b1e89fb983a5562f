/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <time.h>

#include "lib/error.h"
#include "profile/profile.h"

/*
 * Writes gzipped pprof to @fd, which stays open. Other tools are given @date if the profile has
 * none. @name is for the message. The bytes are the same for any @nr_threads.
 */
int profile__write_pprof(const struct profile *profile, time_t date, unsigned int nr_threads,
			 int fd, const char *name, struct error *err);
