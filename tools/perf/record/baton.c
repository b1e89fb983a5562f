// SPDX-License-Identifier: GPL-2.0
#include "record/baton.h"

#include <sys/socket.h>

#include "lib/clock.h"

enum { TURN_MS = 10, NSEC_PER_MS = 1000000 };

static void baton__pass(struct baton *baton)
{
	cpu_set_t cpus;

	steering__get_cpus(&baton->tree.steering, &cpus);
	baton->turn_end = 0;
	send(baton->channel, &cpus, sizeof(cpus), MSG_NOSIGNAL);
}

/* The channel must be readable. False if the other command has ended. */
static bool baton__take(struct baton *baton)
{
	cpu_set_t cpus;

	baton->turn_end = 0;
	if (recv(baton->channel, &cpus, sizeof(cpus), 0) != sizeof(cpus))
		return false;
	steering__pin(&baton->tree.steering, &cpus);
	baton->turn_end = clock__milliseconds() + TURN_MS;
	return true;
}

static int baton__stop_command(struct baton *baton, struct error *err)
{
	baton->stopped_since = clock__nanoseconds();
	return process_tree__stop(&baton->tree, baton->recorder, err);
}

static void baton__continue_command(struct baton *baton)
{
	struct stopped_turn turn = { baton->stopped_since, clock__nanoseconds() };

	process_tree__continue(&baton->tree);
	vector__push(&baton->turns.stopped, turn);
	baton->stopped_time += turn.end - turn.start;
	baton->stopped_since = 0;
}

int baton__start(struct baton *baton, const struct keeper *keeper, pid_t recorder,
		 struct error *err)
{
	if (!baton->channel)
		return 0;
	baton->recorder = recorder;
	baton->turns.interleaved = true;
	if (!baton->goes_first)
		baton__pass(baton);
	if (keeper__wait_to_read(keeper, baton->channel))
		return error__set(err, -EINTR, "interrupted");
	baton__take(baton);
	return 0;
}

uint64_t baton__clock(const struct baton *baton)
{
	return (baton->stopped_since ?: clock__nanoseconds()) - baton->stopped_time;
}

int baton__wait(struct baton *baton, const struct keeper *keeper, uint64_t deadline,
		struct child_event *event, struct error *err)
{
	for (;;) {
		uint64_t until = baton->turn_end;

		if (deadline && baton__clock(baton) >= deadline)
			return -ETIMEDOUT;
		if (deadline && !until && !baton->stopped_since)
			until = (deadline + baton->stopped_time) / NSEC_PER_MS + 1;

		int failure = keeper__wait(keeper, baton->stopped_since ? baton->channel : -1,
					   until, event);

		if (failure == -EINTR)
			return error__set(err, -EINTR, "interrupted");
		if (!failure && event->pid)
			return 0;
		if (baton->stopped_since) {
			baton__take(baton);
			baton__continue_command(baton);
		} else if (baton->turn_end) {
			if (baton__stop_command(baton, err))
				return -EACCES;
			baton__pass(baton);
		}
	}
}

int baton__finish(struct baton *baton, const struct keeper *keeper, struct error *err)
{
	if (!baton->channel)
		return 0;
	if (baton->stopped_since)
		baton__continue_command(baton);
	shutdown(baton->channel, SHUT_WR);
	do {
		if (keeper__wait_to_read(keeper, baton->channel))
			return error__set(err, -EINTR, "interrupted");
	} while (baton__take(baton));
	return 0;
}

void baton__exit(struct baton *baton)
{
	process_tree__exit(&baton->tree);
	stored_turns__exit(&baton->turns);
}
