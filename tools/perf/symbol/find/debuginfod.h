/* SPDX-License-Identifier: GPL-2.0 */
/* The servers of DEBUGINFOD_URLS. */
#pragma once

#include "session/build-id.h"

enum debuginfod_file { DEBUGINFOD_EXECUTABLE, DEBUGINFOD_DEBUGINFO };

/* The path of what a server sent, unchecked, for the caller to free. NULL if none did. */
char *debuginfod__fetch(enum debuginfod_file file, const struct build_id *id);
