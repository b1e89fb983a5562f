/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An experiment whose runs are the inputs of an analysis. Each recording is reduced to a profile as
 * soon as it ends. Add runs, look at the result, and add more:
 *
 *	measurement__start(), then measurement__extend() and measurement__result() at will,
 *	and perhaps measurement__present(); in any case measurement__exit().
 */
#pragma once

#include "cli/analysis.h"
#include "record/binary-copies.h"
#include "record/experiment.h"

/* Set the first group of members, and leave the rest zero. */
struct measurement {
	struct analysis
		*analysis; /* Prepared with measurement__name_inputs(). Its inputs change. */
	const struct experiment_opts *opts;
	uint64_t deadline; /* In clock__milliseconds(): no later pair is begun. 0 for none. */

	struct experiment *experiment;
	struct profiles runs[2];
	int latest[2]; /* Each side's newest recording, if a browser may want to run scripts on it.
			*/
	int fds[2 * MAX_RUNS]; /* By input; 0 where the recording is closed. */
	struct binary_copies binaries;
	struct strlist warnings; /* The experiment's, once it has stopped. */
};

/* Makes @nr_runs a side the inputs of the analysis. */
void measurement__name_inputs(struct measurement *measurement, unsigned int nr_runs);
int measurement__start(struct measurement *measurement, struct error *err);
/* Records until each side has @nr_runs, or until the deadline has passed. */
int measurement__extend(struct measurement *measurement, unsigned int nr_runs, struct error *err);
/* As result__new(), of the runs so far. Delete it before more are added. */
struct result *measurement__result(const struct measurement *measurement, struct error *err);
/* Ends the experiment and keeps its runs, so that another can start. */
void measurement__stop(struct measurement *measurement);
/* Ends the experiment, and gives the runs to analysis__finish(), whose value it returns. */
int measurement__present(struct measurement *measurement, struct error *err);
void measurement__exit(struct measurement *measurement);

static inline unsigned int measurement__nr_runs(const struct measurement *measurement)
{
	return measurement->runs[1].len;
}
