/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a file is the one that was recorded. One that is not fails with -ESTALE. */
#pragma once

#include "machine/object.h"
#include "session/env.h"
#include "symbol/elf/elf-image.h"

int trust__by_build_id(const struct elf_image *image, const struct build_id *wanted,
		       struct error *err);
/* For an @object with no build-id. A copy that the user put elsewhere is taken on their word. */
int trust__by_status(const struct elf_image *image, const struct object *object,
		     const struct perf_env *env, struct error *err);
/* -ETXTBSY if the header's build-id for @object is that of a later file than the one that ran. */
int trust__recorded_build_id(const struct object *object, const struct perf_env *env,
			     struct error *err);
/* @crc is the one that @code's .gnu_debuglink gives. */
bool trust__debug_link(const struct elf_image *debug, const struct elf_image *code, uint32_t crc);
