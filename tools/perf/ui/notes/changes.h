/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "table/result.h"

/* The # lines of -c change: the totals, what was corrected for, and what samples cannot show. */
void table__note_changes(struct table *table, const struct result *result);
/* ", 5 runs a side", to follow the event's name; empty if that would say nothing. To be freed. */
char *table__describe_runs(const struct table *table, const struct result *result);
