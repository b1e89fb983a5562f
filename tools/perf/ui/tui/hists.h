/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "ui/tui/screen.h"
#include "ui/view/browser.h"

/* Browses the table until the user quits. @browser must have its view by now. */
void hists_screen__run(struct screen *below, struct browser *browser);
