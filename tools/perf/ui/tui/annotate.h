/* SPDX-License-Identifier: GPL-2.0 */
/* The annotation browser. */
#pragma once

#include "ui/tui/screen.h"
#include "ui/tui/tui.h"

/* Browses @target until the user leaves it. If it cannot be annotated, @below says why. */
void annotator__open(const struct annotator *annotator, const struct annotate_target *target,
		     struct screen *below);
