/* SPDX-License-Identifier: GPL-2.0 */
/* What a bisection found, as JSON. */
#pragma once

#include "revisions/bisection.h"
#include "ui/json-values.h"

json_t *json__bisection(const struct bisection *bisection);
