// SPDX-License-Identifier: GPL-2.0
#include "cli/shim.h"

#include <paths.h>
#include <unistd.h>

#include "lib/same-file.h"

static const struct leading_option {
	const char *name;
	bool takes_value;
	bool ours; /* Our commands take it too. */
} leading_options[] = {
	{ .name = "--no-pager", .ours = true },
	{ .name = "--buildid-dir", .takes_value = true, .ours = true },
	{ .name = "-p" },
	{ .name = "--paginate" },
	{ .name = "--debug", .takes_value = true },
	{ .name = "--debug-file", .takes_value = true },
	{ .name = "--debugfs-dir", .takes_value = true },
	{ .name = "--debugfs-dir=" },
	{ .name = "--exec-path=" },
};

static const struct leading_option *leading_option__find(const char *argument)
{
	for (size_t i = 0; i < ARRAY_SIZE(leading_options); i++) {
		const char *name = leading_options[i].name;

		if (ends_with(name, "=") ? starts_with(argument, name) : !strcmp(argument, name))
			return &leading_options[i];
	}
	return NULL;
}

struct arguments arguments__from_command(int argc, char **argv)
{
	struct arguments arguments = { 0 };
	int at = 1;

	while (at < argc) {
		const struct leading_option *option = leading_option__find(argv[at]);
		int count = option && option->takes_value ? 2 : 1;

		if (!option || at + count >= argc) {
			vector__insert(&arguments, 0, argv[at]);
			vector__append(&arguments, argv + at + 1, argc - at - 1);
			break;
		}
		if (option->ours)
			vector__append(&arguments, argv + at, count);
		at += count;
	}
	vector__push(&arguments, NULL);
	arguments.len--;
	return arguments;
}

void arguments__exit(struct arguments *arguments)
{
	vector__exit(arguments);
}

/* Another copy's shim counts too, or the two would start each other for ever. */
static bool is_perfdelta(const char *path)
{
	AUTO_FREE char *target = realpath(path, NULL);

	return same_file(path, "/proc/self/exe") || (target && ends_with(target, "/perfdelta"));
}

static bool is_program(const char *path)
{
	struct stat st;

	return !stat(path, &st) && S_ISREG(st.st_mode) && !access(path, X_OK);
}

int shim__exec_perf(char **argv, struct error *err)
{
	AUTO_FREE char *folders = xstrdup(getenv("PATH") ?: _PATH_DEFPATH);

	for (char *rest = folders; rest;) {
		const char *folder = strsep(&rest, ":");
		AUTO_FREE char *path = xasprintf("%s/perf", *folder ? folder : ".");

		if (!is_program(path) || is_perfdelta(path))
			continue;
		argv[0] = "perf";
		execv(path, argv);
		return error__system(err, path);
	}
	return error__set(
		err, -ENOENT,
		"this perf is perfdelta's shim, which has only 'perf diff', and there is no "
		"other perf on PATH; install perf (linux-perf on Debian)");
}
