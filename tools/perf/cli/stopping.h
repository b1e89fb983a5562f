/* SPDX-License-Identifier: GPL-2.0 */
/* Adds runs until the gate is decided and the total is precise enough, or a limit is reached. */
#pragma once

#include "cli/measurement.h"

/*
 * @precision is the half-width wanted of the total's interval, in percent; 0 if any will do. The
 * limits are the measurement's deadline and max_runs. Sets nr_looks among the analysis's options.
 */
int measurement__run_until_decided(struct measurement *measurement, double precision,
				   struct error *err);
