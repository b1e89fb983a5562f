// SPDX-License-Identifier: GPL-2.0
#include "cli/args/script-args.h"

#include "script/library.h"
#include "script/starter.h"

#define STARTER "perf-script.pl"

static const char *const languages[] = { "perl", NULL };

static const struct option_def options[] = {
	OPT_STRING('s', "script", "SCRIPT", struct script_args, script,
		   "run a Perl file or an installed script; operands are its arguments"),
	OPT_STRING('g', "gen-script", "LANGUAGE", struct script_args, language,
		   "write " STARTER ", a script to start from", .choices = languages),
	OPT_FLAG('l', "list", struct script_args, list, "list the installed scripts"),
};

const struct option_group script_options = OPTION_GROUP("Scripts", options);

static int generate(const char *language, struct script_source source, struct error *err)
{
	if (strcasecmp(language, "perl") && strcasecmp(language, "pl"))
		return error__set(err, -EINVAL, "--gen-script: the only language is perl, not '%s'",
				  language);

	int ret = starter__write(STARTER, source, err);

	if (!ret)
		fputs("Wrote " STARTER ". Run it with: perfdelta script -s " STARTER "\n", stderr);
	return ret;
}

int script_args__run(const struct script_args *args, const struct strlist *arguments,
		     struct script_source source, struct error *err)
{
	if (!!args->script + !!args->language + args->list > 1)
		return error__set(err, -EINVAL,
				  "give only one of --script, --gen-script and --list");
	if (args->list)
		return scripts__list(stdout, err);
	if (args->language)
		return generate(args->language, source, err);
	return scripts__run(args->script, arguments, source, err);
}
