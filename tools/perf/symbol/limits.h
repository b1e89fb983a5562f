/* SPDX-License-Identifier: GPL-2.0 */
/* What keeps a small binary from taking much time or memory. Real ones stay far below these. */
#pragma once

#include "lib/unpacked-size.h"

enum { MAX_NAME_LENGTH = 64 << 10 };
