/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "profile/profile.h"
#include "symbol/elf/binary.h"

/* Sets has_namesake in the functions from index @first on, which all come from @binary. */
void profile__find_namesakes(struct profile *profile, size_t first, const struct binary *binary);
