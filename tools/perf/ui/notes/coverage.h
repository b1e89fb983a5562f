/* SPDX-License-Identifier: GPL-2.0 */
/* What the samples missed, and how -c change allowed for that. */
#pragma once

#include "ui/notes/writer.h"

void note_coverage(const struct note_writer *writer);
