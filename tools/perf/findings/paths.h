/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the paths of one event from the profiles. */
#pragma once

#include "findings/path-costs.h"

/* @side has the table's event. */
struct paths paths__collect(const struct result *result, const struct table *table, size_t side);
void paths__exit(struct paths *paths);
