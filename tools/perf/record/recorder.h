/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The system's perf record, attached to a process. perf is not that process's parent, so its own
 * time is counted apart, and it goes on sampling descendants after the process has ended.
 */
#pragma once

#include "lib/strlist.h"
#include "record/keeper.h"

/* All zeros is one that has not started. */
struct recorder {
	pid_t pid;
	int output; /* What perf prints. */
	int control; /* perf records until this is closed. */
};

/* Returns once perf is sampling @target into @recording. -EPERM if the kernel forbids it. */
int recorder__start(struct recorder *recorder, const struct keeper *keeper,
		    const struct strlist *args, pid_t target, int recording, struct error *err);
/* Returns once the recording is complete. */
int recorder__finish(struct recorder *recorder, const struct keeper *keeper, struct error *err);
/* Writes the error for a perf that has ended too soon or has failed. */
int recorder__explain(const struct recorder *recorder, bool had_started, struct error *err);
void recorder__exit(struct recorder *recorder);

/* With some options, perf learns a program's name and mappings only by seeing its exec. */
bool recorder_must_see_exec(const struct strlist *args);
/* Whether the user has asked for whole processors, which a --pid of ours would override. */
bool records_processors(const struct strlist *args);
/* Whether one of @args starts with @option. */
bool has_option(const struct strlist *args, const char *option);
