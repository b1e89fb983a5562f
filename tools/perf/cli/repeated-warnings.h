/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "profile/profile.h"

/*
 * Of the warnings that differ only in the run that they name and in their figures, keeps the first,
 * and has it say how many runs got the like.
 */
void profiles__fold_warnings(const struct profiles *runs);
