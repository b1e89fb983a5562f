/* SPDX-License-Identifier: GPL-2.0 */
/* The annotation browser. */
#pragma once

#include "ui/tui/annotator.h"
#include "ui/tui/screen.h"

/* Browses @annotation from its present view, until the user leaves it. @below may be NULL. */
void annotator__browse(const struct annotator *annotator, struct annotation *annotation,
		       struct screen *below);
/* Browses @target until the user leaves it. If it cannot be annotated, @below says why. */
void annotator__open(const struct annotator *annotator, const struct annotate_target *target,
		     struct screen *below);
