/* SPDX-License-Identifier: GPL-2.0 */
/* How often each function was called, where the inputs count that. */
#pragma once

#include "table/result.h"

/* Fills the result's `calls`, if every input has counted them. */
void result__count_calls(struct result *result);

/* The calls in a run of @side, or NAN if they are not known. @dso may be ANY_DSO. */
double result__calls_of(const struct result *result, uint32_t symbol, uint32_t dso, size_t side);
/* Whether the calls are known and each row is a whole function. */
bool result__rows_have_calls(const struct result *result);
/* NAN unless result__rows_have_calls(). */
double result__calls(const struct result *result, const struct row *row, size_t side);
