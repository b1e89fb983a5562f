/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a long annotation that is worth reading. */
#pragma once

#include "annotate/annotation.h"

/* By line: whether it is hot or changed, or near such a line. The caller frees it. */
bool *annotation__choose_lines(const struct annotation *annotation);
