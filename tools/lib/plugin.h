/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A part of the program in a shared object of its own, so that only the runs that use it pay for
 * loading its libraries. It may call whatever the program exports.
 */
#pragma once

#include "lib/error.h"

/* Marks what the program looks up in a plugin. All else there is hidden. */
#define PLUGIN_EXPORT __attribute__((visibility("default")))

/*
 * Loads perfdelta-@name.so, from beside the program, for good. Returns the address of its @symbol,
 * or fills @err and returns NULL.
 */
void *plugin__load(const char *name, const char *symbol, struct error *err);
