/* SPDX-License-Identifier: GPL-2.0 */
/* The formats of a recording's tracepoints, read by libtraceevent. */
#pragma once

#include <event-parse.h>

#include "lib/cursor.h"
#include "lib/error.h"

/* Parses perf's tracing data. Free the result with tep_free(). NULL if the data is damaged. */
struct tep_handle *tracing_data__parse(struct cursor data);

/* Whether every field of @event lies within these bytes. libtraceevent takes that on trust. */
bool tep_event__fits(const struct tep_event *event, const uint8_t *raw, size_t size);
/* These append to @text. The event must fit. */
void tep_event__print(struct tep_event *event, const uint8_t *raw, size_t size,
		      struct trace_seq *text);
void tep_field__print(struct tep_format_field *field, const uint8_t *raw, size_t size,
		      struct trace_seq *text);
