/* SPDX-License-Identifier: GPL-2.0 */
/* A copy of the characters on the screen, to draw again without asking where they came from. */
#pragma once

#include "ui/tui/terminal.h"

struct still;

/* Of what has been drawn, without the bottom line. The caller frees it. */
struct still *still__new(void);
/* As much as fits in @area, which starts in the top left corner. */
void still__draw(struct still *still, struct area area);
