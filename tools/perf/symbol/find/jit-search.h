/* SPDX-License-Identifier: GPL-2.0 */
/* Where a process's JIT map or jitdump is now, and whether it is that process's. Pids repeat. */
#pragma once

#include "lib/error.h"
#include "machine/object.h"
#include "session/env.h"
#include "symbol/find/symbol-opts.h"

/* Gives a @path to free. Fails with -ESTALE if the map there seems to be another process's. */
int search_jit_map(char **path, const struct object *object, const struct perf_env *env,
		   const struct symbol_opts *opts, struct error *err);
