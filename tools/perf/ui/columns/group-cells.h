/* SPDX-License-Identifier: GPL-2.0 */
/* --group: a column that shows what a column of another event has for the same key. */
#pragma once

#include "ui/columns/hpp-kind.h"

extern const struct hpp_kind hpp_member;
