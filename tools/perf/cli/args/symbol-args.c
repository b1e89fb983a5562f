// SPDX-License-Identifier: GPL-2.0
#include "cli/args/symbol-args.h"

#include <unistd.h>

/* DIR, DIR,hierarchy or DIR,flat. Any other comma is part of the folder's name. */
static int add_symfs(void *field, const struct option_use *use, struct error *err)
{
	struct symbol_args *args = field;
	size_t len = strlen(use->value);

	if (ends_with(use->value, ",flat") || ends_with(use->value, ",hierarchy"))
		len = strrchr(use->value, ',') - use->value;
	strlist__add(&args->symfs, use->value);
	vector__push(&args->symfs_folders, xstrndup(use->value, len));
	return 0;
}

static const struct option_def options[] = {
	OPT_LIST(0, "symbol-path", "PATH", struct symbol_args, symbol_path,
		 "also look in this file or folder (repeatable)"),
	OPT_FLAG(0, "trust-binaries", struct symbol_args, common.trust_binaries,
		 "use files that may not be the recorded ones"),
	OPT_CALLBACK(0, "symfs", "DIR", add_symfs,
		     "look for binaries under DIR in place of /; DIR,flat: in DIR itself"),
	OPT_LIST(0, "kallsyms", "FILE", struct symbol_args, kallsyms,
		 "take the kernel's symbols from FILE"),
	OPT_LIST('k', "vmlinux", "FILE", struct symbol_args, vmlinux, "the kernel as an ELF file"),
	OPT_STRING(0, "buildid-dir", "DIR", struct symbol_args, common.buildid_dir,
		   "perf's build-id cache (default: ~/.debug)"),
	OPT_FLAG('m', "modules", struct symbol_args, common.modules,
		 "name module code from the running kernel"),
};

const struct option_group symbol_options = OPTION_GROUP("Symbols", options);

static int check_count(const char *option, const struct strlist *values,
		       const struct input_args *inputs, struct error *err)
{
	size_t nr_inputs = inputs->paths.len;

	if (values->len <= 1 || values->len == nr_inputs ||
	    values->len == input_args__nr_sides(inputs))
		return 0;
	return error__set(err, -EINVAL,
			  "%s is given %zu times for %zu input%s; give it once, or once for each",
			  option, values->len, nr_inputs, nr_inputs == 1 ? "" : "s");
}

int symbol_args__check(const struct symbol_args *args, const struct input_args *inputs,
		       struct error *err)
{
	int ret = check_count("--symfs", &args->symfs, inputs, err);

	ret = ret ?: check_count("--kallsyms", &args->kallsyms, inputs, err);
	ret = ret ?: check_count("--vmlinux", &args->vmlinux, inputs, err);
	for (size_t i = 0; !ret && i < inputs->paths.len; i++) {
		struct symbol_opts opts = symbol_args__describe(args, inputs, i);

		ret = symbol_opts__check(&opts, err);
	}
	vector__for_each(&args->symbol_path, path) {
		if (!ret && access(*path, R_OK))
			ret = error__set(err, -EINVAL, "--symbol-path %s: %m", *path);
	}
	return ret;
}

/* An empty value lets one input do without. */
static const char *value_for(const struct strlist *values, const struct input_args *inputs,
			     size_t index)
{
	size_t place = values->len == inputs->paths.len ? index : input_args__side(inputs, index);
	const char *value = values->len ? values->items[min(place, values->len - 1)] : "";

	return *value ? value : NULL;
}

struct symbol_opts symbol_args__describe(const struct symbol_args *args,
					 const struct input_args *inputs, size_t index)
{
	struct symbol_opts opts = args->common;

	opts.symfs = value_for(&args->symfs_folders, inputs, index);
	opts.symfs_is_flat =
		opts.symfs && ends_with(value_for(&args->symfs, inputs, index), ",flat");
	opts.kallsyms = value_for(&args->kallsyms, inputs, index);
	opts.vmlinux = value_for(&args->vmlinux, inputs, index);
	return opts;
}

void symbol_args__exit(struct symbol_args *args)
{
	strlist__exit(&args->symbol_path);
	strlist__exit(&args->symfs);
	strlist__exit(&args->symfs_folders);
	strlist__exit(&args->kallsyms);
	strlist__exit(&args->vmlinux);
}
