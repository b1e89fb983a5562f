/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "ui/opts.h"

/* One page that needs nothing else: page.html, with its styles, scripts and data filled in. */
void html__print(const struct result *result, const struct ui_opts *opts, FILE *out);
