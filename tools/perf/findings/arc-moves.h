/* SPDX-License-Identifier: GPL-2.0 */
/* Where a function's work may have gone, as far as a call graph tells. */
#pragma once

#include "findings/arcs.h"
#include "findings/call-cost.h"

/*
 * Gives @move the functions that call its function on @side only, and whose own code costs more on
 * the other side. The share of each is that difference, in the event's unit.
 */
void arcs__add_hosts(const struct arcs *arcs, const struct call_costs *calls, int side,
		     struct move *move);
