/* SPDX-License-Identifier: GPL-2.0 */
/* The columns of -c change. */
#pragma once

#include "ui/columns/hpp-kind.h"

extern const struct hpp_kind hpp_old, hpp_new, hpp_difference, hpp_change, hpp_interval,
	hpp_verdict;
/* Beside a comparison of inclusive costs. */
extern const struct hpp_kind hpp_self_old, hpp_self_new, hpp_self_verdict;

/* Adds a line for each word of the rows' verdicts that does not explain itself. */
void perf_hpp_list__explain_verdicts(const struct perf_hpp_list *list, struct strlist *notes);
