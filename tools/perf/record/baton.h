/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Two keepers pass a baton back and forth on a socket. The one that holds it lets its command run.
 * The baton is the set of processors that the last turn ended on. A keeper whose command has ended
 * shuts its end of the socket, and the other command then runs alone.
 */
#pragma once

#include "record/keeper.h"
#include "record/process-tree.h"
#include "session/appendix/stored-turns.h"

/* All zeros is that of a command that runs alone. */
struct baton {
	int channel; /* To the other keeper. Borrowed; see lift_fd(). */
	bool goes_first;
	pid_t recorder; /* The child that is never stopped. */
	uint64_t turn_end; /* In clock__milliseconds(). 0 unless we hold it and must pass it on. */
	uint64_t stopped_since; /* 0 while the command runs. */
	uint64_t stopped_time; /* The sum of @turns. */
	struct process_tree tree;
	struct stored_turns turns;
};

/* Returns when both commands are ready, and it is this one's turn. */
int baton__start(struct baton *baton, const struct keeper *keeper, pid_t recorder,
		 struct error *err);
/* Nanoseconds on a clock that stands still while the command is stopped. */
uint64_t baton__clock(const struct baton *baton);
/*
 * Takes turns until a child ends or stops. Fails with -ETIMEDOUT at @deadline, which is in
 * baton__clock() and may be 0.
 */
int baton__wait(struct baton *baton, const struct keeper *keeper, uint64_t deadline,
		struct child_event *event, struct error *err);
/* Returns when the other command has ended too, so that what we do next cannot disturb it. */
int baton__finish(struct baton *baton, const struct keeper *keeper, struct error *err);
void baton__exit(struct baton *baton);
