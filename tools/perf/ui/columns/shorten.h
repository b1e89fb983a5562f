/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <stddef.h>

/*
 * A copy of @name that fits @width columns, for the caller to free. It loses its template
 * arguments, innermost first, then its parameters, and then its start: the end says most.
 */
char *text__shorten(const char *name, size_t width);
