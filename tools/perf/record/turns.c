// SPDX-License-Identifier: GPL-2.0
#include "record/turns.h"

#include <sys/socket.h>

#include "record/recorder.h"

struct player {
	const struct shell_job *job;
	int channel;
	bool goes_first;
};

static int play(const struct keeper *keeper, const void *context, struct error *err)
{
	const struct player *player = context;
	struct shell_job job = *player->job;
	CLEANUP(strlist__exit) struct strlist perf_args = { 0 };
	CLEANUP(baton__exit)
	struct baton baton = { .channel = player->channel, .goes_first = player->goes_first };

	if (job.perf_args) {
		vector__for_each(job.perf_args, arg)
			strlist__add(&perf_args, *arg);
		/* No program can read perf's default clock, so we could not time turns on it. */
		if (!has_option(&perf_args, "--clockid=monotonic"))
			strlist__add(&perf_args, "--clockid=monotonic");
		job.perf_args = &perf_args;
	}
	return shell_job__run_in_keeper(&job, keeper, &baton, err);
}

int run_in_turns(const struct shell_job *first, const struct shell_job *second,
		 struct supervisor *supervisor, struct error *err)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return error__system(err, "cannot make a socket");

	CLEANUP(close_fd) int one_end = lift_fd(ends[0]);
	CLEANUP(close_fd) int other_end = lift_fd(ends[1]);
	const struct player players[] = { { first, one_end, true }, { second, other_end, false } };

	if (one_end < 0 || other_end < 0)
		return error__system(err, "cannot open another file");
	return supervisor__run_two(supervisor, play, &players[0], &players[1], err);
}
