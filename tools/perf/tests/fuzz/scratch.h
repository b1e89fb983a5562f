/* SPDX-License-Identifier: GPL-2.0 */
/* The folder that a target runs in. */
#pragma once

#include "lib/macros.h"

/* Ends the run as a fault, which saves the input. */
#define require(condition) ((condition) ? (void)0 : abort())

/* Call this from the project's root. The folder is removed at exit. */
void scratch__make(void);
/* Between inputs we go back, since libFuzzer may have been given relative paths. */
void scratch__enter(void);
void scratch__leave(void);
void scratch__write(const char *name, const void *data, size_t size);
/* Empties the folder, and puts the demo's recordings in it under the names that tests use most. */
void scratch__reset(void);
