/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "ui/tui/screen.h"
#include "ui/view/browser.h"

/* Asks for an input, a script and the samples to give it, and shows what the script prints. */
void scripts__browse(struct screen *below, struct browser *browser);
