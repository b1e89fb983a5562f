/* SPDX-License-Identifier: GPL-2.0 */
/* How sides are compared. */
#pragma once

#include "lib/options.h"

/* Fills a struct compare_opts. */
extern const struct option_group compare_options;
/* Fills a struct hpp_opts. */
extern const struct option_group compare_column_options;
