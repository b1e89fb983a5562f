/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/strlist.h"

/* Adds @text to @lines, escaped and broken to @width. It may stop once they are more than @enough.
 */
void text__wrap(const char *text, size_t width, size_t enough, struct strlist *lines);
