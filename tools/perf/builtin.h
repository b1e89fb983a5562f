/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "cli/command.h"

extern const struct command diff_command;
extern const struct command run_command;
extern const struct command bisect_command;
extern const struct command report_command;
extern const struct command annotate_command;
extern const struct command convert_command;
extern const struct command script_command;
