// SPDX-License-Identifier: GPL-2.0
#include "cli/command.h"

#include "cli/config.h"
#include "cli/message.h"

struct invocation {
	const struct options *options;
	int argc;
	char **argv;
	struct strlist settings; /* The options point into these. */
};

int invocation__parse(struct invocation *invocation, void *target, struct strlist *operands,
		      struct error *err)
{
	const struct options *options = invocation->options;
	int configured = perf_config__apply(options, target, &invocation->settings, err);
	int parsed =
		options__parse(options, invocation->argc, invocation->argv, target, operands, err);

	/* A fault in the configuration must not stand in the way of -h. */
	return parsed ?: configured;
}

int command__main(const struct command *command, int argc, char **argv)
{
	struct invocation invocation = { .options = &command->options, .argc = argc, .argv = argv };
	struct error err = { 0 };
	int ret = command->run(&invocation, &err);

	strlist__exit(&invocation.settings);
	if (ret == OPTIONS_WANT_HELP) {
		printf("%s.\n\n", command->summary);
		options__print_help(&command->options, stdout);
		printf("\n'man perfdelta-%s' tells more.\n", command->name);
		ret = 0;
	}
	return conclude(ret, &err);
}
