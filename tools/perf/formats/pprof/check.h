/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "formats/pprof/words.h"
#include "lib/error.h"

/* Refuses a profile that is past a limit, or whose values do not fit its columns. */
int pprof__check(const Pprof__Profile *message, const char *path, struct error *err);
