/* SPDX-License-Identifier: GPL-2.0 */
/* Scripts that teach a shell the commands, made from their option tables. */
#pragma once

#include "cli/command.h"

int completion__print(const char *shell, const struct commands *commands, FILE *out,
		      struct error *err);
