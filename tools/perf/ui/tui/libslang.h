/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#define ENABLE_SLFUTURE_CONST 1 /* Without it, S-Lang declares its strings writable. */
#include <slang.h>
