/* SPDX-License-Identifier: GPL-2.0 */
/* Where the files of a recorded object may be now. */
#pragma once

#include "machine/object.h"
#include "session/env.h"
#include "symbol/elf/binary.h"
#include "symbol/find/symbol-opts.h"

enum search_goal { WANT_CODE, WANT_SYMBOLS, WANT_DWARF };

bool search_goal__is_met(enum search_goal goal, const struct elf_image *image);

/* Where the file with this @recorded path is under --symfs, for the caller to free. */
char *symfs__path(const struct symbol_opts *opts, const char *recorded);
/* The path of @file in the build-id cache's entry for @id, for the caller to free. */
char *build_id_cache__path(const struct symbol_opts *opts, const struct build_id *id,
			   const char *file);
/* The same in /usr/lib/debug, where the entries are files. @symfs may be NULL. */
char *debug_root__path(const char *symfs, const struct build_id *id, const char *suffix);

/*
 * Opens the image that was mapped and, if that falls short of @goal, a debug file that does not.
 * Fails only for want of the image: with -ESTALE if another build is in its place, and with
 * -ETXTBSY if the recording itself has the wrong build-id.
 */
int search_binary(struct binary *binary, enum search_goal goal, const struct object *object,
		  const struct perf_env *env, const struct symbol_opts *opts, struct error *err);
