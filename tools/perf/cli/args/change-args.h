/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "lib/options.h"

extern const struct option_group change_options; /* Fills a struct change_opts. */
