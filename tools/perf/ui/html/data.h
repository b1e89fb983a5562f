/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <jansson.h>

#include "ui/opts.h"

/* All that the page shows, as a new reference. The typedefs in its scripts give the shape. */
json_t *html__data(const struct result *result, const struct ui_opts *opts);
