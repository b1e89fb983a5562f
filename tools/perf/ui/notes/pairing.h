/* SPDX-License-Identifier: GPL-2.0 */
/* What was paired although it is spelled differently, and how much of the cost did not pair. */
#pragma once

#include "ui/notes/writer.h"

void note_pairing(const struct note_writer *writer);
/* One line for -v. The caller frees it. */
char *pair__describe(const struct pair *pair, const struct result *result);
