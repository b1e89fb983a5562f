// SPDX-License-Identifier: GPL-2.0
#include "cli/message.h"

#include <stdio.h>

#include "cli/output-file.h"
#include "lib/text.h"
#include "lib/vector.h"

void print_diagnostic(const char *kind, const char *message)
{
	fprintf(stderr, "perfdelta: %s", kind);
	text__fputs(message, stderr);
	fputc('\n', stderr);
}

void print_warnings(const struct strlist *warnings)
{
	vector__for_each(warnings, warning)
		print_diagnostic("warning: ", *warning);
}

int conclude(int result, struct error *err)
{
	if (result >= 0 && !stream__flush(stdout, "standard output", err))
		return result;
	print_diagnostic("", err->message);
	return EXIT_TROUBLE;
}
