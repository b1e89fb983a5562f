/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "ui/browser.h"

browse_fn tui__browse;
