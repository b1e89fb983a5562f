/* SPDX-License-Identifier: GPL-2.0 */
/* Two commands that take short turns on the processors, so that both meet the same machine. */
#pragma once

#include "record/shell.h"

/*
 * Runs both jobs to their ends, and gives @first the first turn. Let each side be first as often.
 * If one fails, the other is ended, and neither recording is of use. Each recording has its stopped
 * turns (see stored-turns.h) and is on CLOCK_MONOTONIC, whatever its perf_args ask for.
 */
int run_in_turns(const struct shell_job *first, const struct shell_job *second,
		 struct supervisor *supervisor, struct error *err);
