/* SPDX-License-Identifier: GPL-2.0 */
/* The findings, in sentences. They may hold names from a recording. */
#pragma once

#include "findings/finding.h"

const char *finding_kind__name(enum finding_kind kind);
/* The caller frees it. */
char *finding__describe(const struct finding *finding, const struct result *result);
/* Adds a numbered line for each finding, and one for what they leave unexplained. */
void result__describe_findings(const struct result *result, struct strlist *lines);
