/* SPDX-License-Identifier: GPL-2.0 */
/* The command to type next, to look into the first finding. */
#pragma once

#include "table/result.h"
#include "ui/opts.h"

/* Adds a sentence and an indented command, or nothing if no command would show more. */
void result__describe_next_step(const struct result *result, const struct ui_opts *opts,
				struct strlist *lines);
