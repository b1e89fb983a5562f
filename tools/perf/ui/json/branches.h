/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <jansson.h>

#include "table/result.h"

/* Each returns a new array. */
json_t *json__blocks(const struct result *result, const struct row *row);
json_t *json__streams(const struct result *result, const struct streams *streams);
