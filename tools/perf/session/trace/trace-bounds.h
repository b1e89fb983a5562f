/* SPDX-License-Identifier: GPL-2.0 */
/* What libtraceevent takes on trust: that a sample's data agrees with its format. */
#pragma once

#include <event-parse.h>

#include "lib/macros.h"

/* A stretch of a sample's raw data. */
struct raw_span {
	size_t start, size;
};

/* Whether every field of @event lies within these bytes. All below requires that. */
bool tep_event__fits(const struct tep_event *event, const uint8_t *raw, size_t size);
/* The field itself, what it points at if it is dynamic, or all the rest if it has no size. */
struct raw_span tep_field__contents(const struct tep_format_field *field, const uint8_t *raw,
				    size_t size);
/* Whether its print format is sure neither to read beyond these bytes nor to divide by zero. */
bool tep_event__can_print(struct tep_event *event, const uint8_t *raw, size_t size);

/* Of an expression in a print format. A kernel's have a few dozen levels. */
enum { MAX_EXPRESSION_DEPTH = 256 };
