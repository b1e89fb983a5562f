/* SPDX-License-Identifier: GPL-2.0 */
/* One of a bisection's measurements, with options of its own so that it can be kept and shown. */
#pragma once

#include "cli/measurement.h"
#include "findings/followed.h"
#include "revisions/bisection.h"

struct comparison {
	struct analysis analysis; /* A shallow copy, but for what a measurement changes. */
	struct experiment_opts opts;
	struct measurement measurement;
};

/* Borrows what @analysis and @opts point to, and @folders. */
struct comparison *comparison__new(const struct analysis *analysis,
				   const struct experiment_opts *opts, const char *const folders[2],
				   uint64_t deadline);
void comparison__delete(struct comparison *comparison); /* Accepts NULL. */
DEFINE_SCOPED(comparison)

/*
 * Adds runs until @request is answered or a limit is reached. If @cost has no event yet, it is
 * chosen from this comparison, and @bisection learns its name and unit.
 */
int comparison__run(struct comparison *comparison, const struct probe_request *request,
		    struct followed_cost *cost, struct bisection *bisection,
		    struct observation *observation, struct error *err);
