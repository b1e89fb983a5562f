/* SPDX-License-Identifier: GPL-2.0 */
/* The formats of a recording's tracepoints, read by libtraceevent. */
#pragma once

#include "lib/cursor.h"
#include "session/trace/trace-bounds.h"

/* Parses perf's tracing data. Free the result with tep_free(). NULL if the data is damaged. */
struct tep_handle *tracing_data__parse(struct cursor data);

/*
 * These append to @text. The event must fit, and a NUL must follow @raw. Where its print format
 * cannot be applied, the line is perf's: "[FAILED TO PARSE]" and each field.
 */
void tep_event__print(struct tep_event *event, const uint8_t *raw, size_t size,
		      struct trace_seq *text);
void tep_field__print(struct tep_format_field *field, const uint8_t *raw, size_t size,
		      struct trace_seq *text);
