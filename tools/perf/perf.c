// SPDX-License-Identifier: GPL-2.0
/* The command table, and the three names that the program answers to. */
#include <locale.h>
#include <malloc.h>

#include "builtin.h"
#include "cli/completion.h"
#include "cli/message.h"
#include "cli/output-file.h"
#include "cli/shim.h"
#include "lib/suggestion.h"
#include "version.h"

static const struct command *const commands[] = {
	&diff_command,	   &run_command,    &bisect_command,  &report_command,
	&annotate_command, &script_command, &convert_command,
};

static void print_usage(FILE *out)
{
	fputs("Usage: perfdelta COMMAND [OPTIONS] [ARGUMENTS]\n"
	      "       perfdelta --version\n"
	      "       perfdelta --completion bash|zsh\n"
	      "\n"
	      "Commands:\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
	fputs("\n'perfdelta COMMAND -h' lists a command's options.\n", out);
}

static void print_version(void)
{
	static const struct {
		const char *name, *gives;
		bool is_built;
	} features[] = { PERFDELTA_FEATURES };

	puts("perfdelta version " PERFDELTA_VERSION);
	for (size_t i = 0; i < ARRAY_SIZE(features); i++)
		printf("  %-9s%-5s%s\n", features[i].name, features[i].is_built ? "on" : "off",
		       features[i].gives);
}

static int print_completion(const char *shell, struct error *err)
{
	return completion__print(shell, &(struct commands){ commands, ARRAY_SIZE(commands) },
				 stdout, err);
}

static int run_named(const char *name, int argc, char **argv)
{
	struct suggestion suggestion = { .typed = name };
	struct error err;

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(name, commands[i]->name))
			return command__main(commands[i], argc, argv);
		suggestion__offer(&suggestion, commands[i]->name);
	}
	suggestion__offer(&suggestion, "--completion");
	suggestion__offer(&suggestion, "--help");
	suggestion__offer(&suggestion, "--version");
	if (suggestion.nearest)
		error__printf(&err, "'%s' is not a command; did you mean '%s'?", name,
			      suggestion.nearest);
	else
		error__printf(&err, "'%s' is not a command; see 'perfdelta -h'", name);
	return conclude(-EINVAL, &err);
}

static int run_perfdelta(int argc, char **argv)
{
	struct error err;

	if (!argc) {
		print_usage(stderr);
		return EXIT_TROUBLE;
	}
	if (!strcmp(argv[0], "--version") || !strcmp(argv[0], "version")) {
		print_version();
		return conclude(0, &err);
	}
	if (!strcmp(argv[0], "--completion"))
		return conclude(print_completion(argc == 2 ? argv[1] : "", &err), &err);
	if (starts_with(argv[0], "--completion="))
		return conclude(print_completion(strchr(argv[0], '=') + 1, &err), &err);
	if (strcmp(argv[0], "-h") && strcmp(argv[0], "--help") && strcmp(argv[0], "help"))
		return run_named(argv[0], argc, argv);
	if (argc > 1)
		return run_named(argv[1], 2, (char *[]){ argv[1], "-h", NULL });
	print_usage(stdout);
	return conclude(0, &err);
}

int main(int argc, char **argv)
{
	CLEANUP(arguments__exit) struct arguments arguments = arguments__from_command(argc, argv);
	const char *called = program_invocation_short_name;
	struct error err;

	/* First of all, since the real perf must inherit nothing of ours. */
	if (!strcmp(called, "perf") && (!arguments.len || strcmp(arguments.items[0], "diff")))
		return conclude(shim__exec_perf(argv, &err), &err);

	/* Only the character set: numbers keep their point whatever the user's locale. */
	setlocale(LC_CTYPE, "C.UTF-8");
	set_up_output_signals();
	/* Then a large array grows without a copy, and a freed one goes back to the system. */
	mallopt(M_MMAP_THRESHOLD, 1 << 20);

	if (!strcmp(called, "perf-delta"))
		return command__main(&diff_command, argc, argv);
	return run_perfdelta((int)arguments.len, arguments.items);
}
