/* SPDX-License-Identifier: GPL-2.0 */
/* perf's table, as plain text. */
#pragma once

#include "ui/ui.h"

void stdio__print(struct result *result, const struct ui_opts *opts, FILE *out);
/* Prints @text with a dot for each @separator in it. That may be NULL. */
void stdio__print_field(const char *text, const char *separator, FILE *out);
