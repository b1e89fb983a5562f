/* SPDX-License-Identifier: GPL-2.0 */
/* A sample and its parts as Perl values. Each result is new, and the caller owns it. */
#pragma once

#include "script/sink.h"
#include "session/trace/tracing.h"

#include "script/perl/perl-api.h"

/* @parts has the data of a tracepoint that fits the format of @field. */
SV *field__to_perl(pTHX_ const struct tep_format_field *field, const struct sample_parts *parts);
/* A field that every tracepoint has; 0 if it is not there, or @sample is no tracepoint. */
SV *common_field__to_perl(pTHX_ const struct script_sample *sample, const char *name);
/* A reference to an array of hashes, as perf's call chains are. */
SV *frames__to_perl(pTHX_ const struct stack_entry *frames, size_t count);
/* A reference to a hash. */
SV *sample__to_perl(pTHX_ const struct script_sample *sample);
