/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "ui/opts.h"

/* One image without a script: a flame graph for each event, and each side after the baseline. */
void svg__print(const struct result *result, const struct ui_opts *opts, FILE *out);
