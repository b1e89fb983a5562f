/* SPDX-License-Identifier: GPL-2.0 */
/* Calls of a script's subs, with perf's arguments. If the script dies or exits, they jump out. */
#pragma once

#include "script/perl/values.h"

/* Calls the sub @name, if there is one, and takes over the values. */
void handlers__call(pTHX_ const char *name, SV *const *values, size_t count);
/* Tells the script the names of the flags and numbers that @event prints. */
void handlers__define(pTHX_ const struct tep_event *event);
void handlers__sample(pTHX_ const struct script_sample *sample);
