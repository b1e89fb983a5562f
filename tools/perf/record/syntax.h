/* SPDX-License-Identifier: GPL-2.0 */
/* Just enough of the shell's syntax to tell whether a command is one program. */
#pragma once

#include <stdbool.h>

/*
 * Rewrites a command so that its program takes the shell's place: "A=1 app >log" becomes
 * "A=1 exec app >log". NULL for a list, a pipeline, a builtin and whatever is in doubt. The caller
 * frees the result.
 */
char *command_with_exec(const char *command);

/* Whether the shell's own process becomes a program, as for "app" and "cd dir && exec app". */
bool command_replaces_shell(const char *command);
