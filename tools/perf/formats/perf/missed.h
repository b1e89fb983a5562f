/* SPDX-License-Identifier: GPL-2.0 */
/* Estimates what a recording's samples missed. Documentation/coverage.adoc explains how. */
#pragma once

#include "formats/perf/collector.h"

/* Fills the coverage of @profile and of its events. @collector has written its samples. */
void profile__add_coverage(struct profile *profile, const struct collector *collector);
