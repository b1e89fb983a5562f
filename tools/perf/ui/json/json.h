/* SPDX-License-Identifier: GPL-2.0 */
/* The result as one JSON document, with a line for each row. */
#pragma once

#include "ui/opts.h"

void json__print(const struct result *result, const struct ui_opts *opts, FILE *out);
