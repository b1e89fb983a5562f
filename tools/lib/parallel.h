/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <stddef.h>

/*
 * Calls @job once for each index below @count, on up to @nr_threads threads, and returns when all
 * are done. 0 threads means one for each processor that we may use. The caller's thread is one of
 * them, so the work is done even if no other can be started.
 */
void parallel_for(size_t count, unsigned int nr_threads, void (*job)(size_t index, void *context),
		  void *context);
