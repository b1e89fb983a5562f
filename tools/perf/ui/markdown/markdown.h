/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "ui/opts.h"

/* A summary for a pull request, in GitHub's flavour of Markdown. */
void markdown__print(const struct result *result, const struct ui_opts *opts, FILE *out);
