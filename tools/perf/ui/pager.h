/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include <signal.h>
#include <stdio.h>

#include "lib/error.h"

struct pager {
	FILE *input;
	const char *command;
	sighandler_t on_interrupt, on_broken_pipe; /* To put back when it has gone. */
};

/* Starts the user's pager. False if stdout is no terminal, or the user wants no pager. */
bool pager__open(struct pager *pager);
/* Waits until the user leaves it. */
int pager__close(struct pager *pager, struct error *err);
