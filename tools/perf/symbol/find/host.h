/* SPDX-License-Identifier: GPL-2.0 */
/* The machine that we run on, which may or may not be the one that was recorded. */
#pragma once

#include "machine/object.h"
#include "session/env.h"
#include "symbol/elf/elf-image.h"

struct build_id host__kernel_build_id(void);
/* @name is without brackets. None if no such module is loaded. */
struct build_id host__module_build_id(const char *name);
/* Whether the recording gives our host name and kernel release. It stands in for a build-id. */
bool host__made(const struct perf_env *env);
bool host__was_up_at(const struct timespec *time);

struct live_process {
	int32_t inner_pid; /* The one that it knows itself by, which differs in a container. */
	uid_t owner;
};

/* Whether the process that mapped @object is running here, and not just another with its pid. */
bool host__still_runs(struct live_process *live, const struct object *object,
		      const struct perf_env *env);
/* Our own process's vdso, or NULL. */
struct elf_image *host__vdso(void);
