/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When to look at the runs so far, if one stops as soon as they decide. The looks are planned in
 * advance, and each test spends an equal part of the error rate (see struct design). So the chance
 * that any look misleads is no more than that of a single test, whichever look is the last.
 */
#pragma once

/* Runs a side. The looks come after 5, 7, 10, 14, 20, 28, 40 runs and so on. */
enum { FIRST_LOOK = 5 };

/* The look that follows the one after @nr_runs. It is never beyond @max_runs. */
unsigned int sequential__next_look(unsigned int nr_runs, unsigned int max_runs);
unsigned int sequential__nr_looks(unsigned int max_runs);
