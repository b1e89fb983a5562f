/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "ui/tui/scroller.h"
#include "ui/view/view.h"

/*
 * Draws the headings and the lines of @view. At first, names are shortened and columns left out
 * to fit. Once @scroller has moved sideways all is whole, and the names pass under the figures.
 */
void tui__draw_table(struct view *view, struct scroller *scroller, struct area area);
