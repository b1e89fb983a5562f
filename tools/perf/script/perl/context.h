/* SPDX-License-Identifier: GPL-2.0 */
/* The subs of Perf::Trace::Context, by which a script asks about the sample at hand. */
#pragma once

#include "script/perl/values.h"

/* Only once perl_parse() is under way. */
void context__define_subs(pTHX);
/* They look at *@current, which is NULL between samples and must outlive the interpreter. */
void context__attach(pTHX_ const struct script_sample **current);
