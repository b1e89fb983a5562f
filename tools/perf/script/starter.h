/* SPDX-License-Identifier: GPL-2.0 */
/* A Perl script to start from, with a handler for each tracepoint of a recording. */
#pragma once

#include "script/engine.h"

/* Fails if there is anything at @path already. */
int starter__write(const char *path, struct script_source source, struct error *err);
