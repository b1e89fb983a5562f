// SPDX-License-Identifier: GPL-2.0
#include "cli/symbol-args.h"

static const struct option_def options[] = {
	OPT_STRING(0, "symfs", "DIR", struct symbol_opts, symfs,
		   "look for binaries under DIR in place of /"),
	OPT_STRING(0, "kallsyms", "FILE", struct symbol_opts, kallsyms,
		   "take the kernel's symbols from FILE"),
	OPT_STRING(0, "buildid-dir", "DIR", struct symbol_opts, buildid_dir,
		   "perf's build-id cache (default: ~/.debug)"),
	OPT_FLAG('m', "modules", struct symbol_opts, modules,
		 "name module code from the running kernel"),
};

const struct option_group symbol_options = OPTION_GROUP("Symbols", options);
