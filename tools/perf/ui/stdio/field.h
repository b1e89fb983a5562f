/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <stdio.h>

/* Prints @text escaped, with a dot wherever a reader would find @separator. That may be NULL. */
void stdio__print_field(const char *text, const char *separator, FILE *out);
/* Prints a name under -t, with a ' in front if a spreadsheet would not take it for text. */
void stdio__print_name_field(const char *name, const char *separator, FILE *out);
