/* SPDX-License-Identifier: GPL-2.0 */
/* What the terminal does while a task runs. */
#pragma once

#include "ui/tui/screen.h"
#include "ui/view/worker.h"

/*
 * Runs @task on another thread, and returns when it has ended. Meanwhile @screen stands still, and
 * its bottom line says what it waits for. The keys for help and quitting act at once, and the
 * others afterwards. If the user quits before the task has ended, it never returns.
 */
void screen__await(struct screen *screen, struct ui_task task);
