/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/error.h"
#include "profile/profile.h"

/* Writes gzipped pprof to @fd, which stays open. @name is for the message. */
int profile__write_pprof(const struct profile *profile, int fd, const char *name,
			 struct error *err);
