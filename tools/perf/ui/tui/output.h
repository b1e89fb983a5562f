/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "ui/tui/job.h"
#include "ui/tui/screen.h"

/* Shows what @job writes as it comes, and its messages after that, until the user leaves. */
void output_screen__run(struct screen *below, const char *title, struct job *job);
