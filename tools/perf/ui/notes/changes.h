/* SPDX-License-Identifier: GPL-2.0 */
/* The totals of -c change, and what was done about the noise. */
#pragma once

#include "ui/notes/writer.h"

void note_contrast(const struct note_writer *writer);
