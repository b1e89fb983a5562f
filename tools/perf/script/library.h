/* SPDX-License-Identifier: GPL-2.0 */
/* The Perl plugin, and the scripts that are installed beside it. */
#pragma once

#include <stdio.h>

#include "script/engine.h"

/* Prints a line for each installed script: its name, blanks, and what it does. */
int scripts__list(FILE *out, struct error *err);
/* @name is a file, or else an installed script. Returns what a script_engine_fn does. */
int scripts__run(const char *name, const struct strlist *arguments, struct script_source source,
		 struct error *err);
