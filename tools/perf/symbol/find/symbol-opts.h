/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "symbol/find/symbol-path.h"

/* Where to look for one input's symbols. */
struct symbol_opts {
	const char *symfs; /* A root to look under, in place of /. */
	bool symfs_is_flat; /* Its files are all in the one folder. */
	const char *kallsyms; /* A file to use in place of the running kernel's list. */
	const char *vmlinux; /* The kernel as an ELF file. */
	struct symbol_path *symbol_path; /* More places to look in, or NULL. */
	const char *buildid_dir; /* perf's build-id cache; NULL for its usual place. */
	bool modules; /* -m: name the code of kernel modules from the running kernel. */
	bool trust_binaries; /* Use a file that is not known to be the recorded one. */
};
