/* SPDX-License-Identifier: GPL-2.0 */
/* What -c change opens with: the few changes that explain the most. */
#pragma once

#include "findings/finding.h"

/* Takes a result whose tables are judged. */
struct findings *findings__new(const struct result *result);
void findings__delete(struct findings *findings); /* Accepts NULL. */
