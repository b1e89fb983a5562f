/* SPDX-License-Identifier: GPL-2.0 */
/* perf's table, as plain text. */
#pragma once

#include "ui/ui.h"

void stdio__print(struct result *result, const struct ui_opts *opts, FILE *out);
