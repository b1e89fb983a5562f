/* SPDX-License-Identifier: GPL-2.0 */
/* The inputs that cannot support a verdict, however many runs there are. */
#pragma once

#include "table/result.h"

static inline bool table__has_wall_clock(const struct table *table, size_t side)
{
	return !table->dummy && table->hists->derived && !strcmp(table->name, WALL_CLOCK_EVENT) &&
	       table->hists[side].runs.len;
}

/* Fails with the cause and the remedy if the gate must refuse this judged result. */
int gate__check_inputs(const struct result *result, struct error *err);
