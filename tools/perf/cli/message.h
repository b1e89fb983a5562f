/* SPDX-License-Identifier: GPL-2.0 */
/* All that goes to standard error. A message may quote a recording, so it is escaped. */
#pragma once

#include "lib/error.h"
#include "lib/strlist.h"

/* For wrong usage, unreadable input and output that could not be written. */
#define EXIT_TROUBLE 2

/* On standard error, escaped, after the program's name. */
void print_diagnostic(const char *kind, const char *message);
void print_warnings(const struct strlist *warnings);

/*
 * Turns @result, an exit status or a negative errno, into the exit status, and prints @err if it
 * is a failure. So is standard output that could not be written.
 */
int conclude(int result, struct error *err);
