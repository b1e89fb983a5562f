/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "annotate/annotate.h"

/* What is needed to annotate a function, and those that it calls. */
struct annotator {
	const struct result *result;
	const struct table *table;
	const struct annotate_opts *opts;
};
