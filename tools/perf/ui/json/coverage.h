/* SPDX-License-Identifier: GPL-2.0 */
/* What an input's samples missed, and where and when it was recorded, as JSON. */
#pragma once

#include "profile/profile.h"
#include "ui/json-values.h"

json_t *json__coverage(const struct profile *profile);
