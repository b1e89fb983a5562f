/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "annotate/body.h"

/* Makes the body's rows from the locations of its instructions, and gives each instruction one. */
void annotation__add_rows(struct annotation *annotation, const struct annotate_opts *opts);
