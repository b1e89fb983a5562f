/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "ui/tui/scroller.h"
#include "ui/view.h"

/*
 * Draws the headings and the lines of @view. At first, names are shortened to fit. Once @scroller
 * has moved sideways they are whole, and pass under the figures, which stay.
 */
void tui__draw_table(struct view *view, struct scroller *scroller, struct area area);
