/* SPDX-License-Identifier: GPL-2.0 */
/* report's options that show the recording itself, before its table or in place of it. */
#pragma once

#include "cli/analysis.h"

struct inspect_args {
	bool header, header_only, stats;
};

/* Like analysis__run(), for one input and with at least one of @args set. */
int analysis__inspect(struct analysis *analysis, const struct inspect_args *args,
		      struct error *err);
