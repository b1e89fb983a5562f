/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "annotate/annotate.h"
#include "ui/tui/scroller.h"

/* Draws the headings and the lines, with an arrow along the jump that the cursor is on. */
void tui__draw_code(const struct annotation *annotation, struct scroller *scroller,
		    struct area area);
