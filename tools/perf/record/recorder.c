// SPDX-License-Identifier: GPL-2.0
#include "record/recorder.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/lines.h"
#include "lib/text.h"

enum { RECORDING_FD = 7, CONTROL_FD = 9 };

/*
 * perf starts this script once its events are on, does not sample it, and records until it ends.
 * It does the job of --control, which perf has only since 5.9.
 */
static const char timer_script[] = "trap '' TERM; echo >&9; read line <&9; exit 0";

bool has_option(const struct strlist *args, const char *option)
{
	vector__for_each(args, arg)
		if (starts_with(*arg, option))
			return true;
	return false;
}

bool records_processors(const struct strlist *args)
{
	return has_option(args, "-a") || has_option(args, "--all-cpus") || has_option(args, "-C") ||
	       has_option(args, "--cpu");
}

bool recorder_must_see_exec(const struct strlist *args)
{
	return has_option(args, "-D") || has_option(args, "--delay") ||
	       has_option(args, "--overwrite") || has_option(args, "--tail-synthesize") ||
	       has_option(args, "--synth");
}

static pid_t spawn_perf(const struct keeper *keeper, const struct strlist *args, pid_t target,
			const int fds[NR_CHILD_FDS])
{
	/* Watching for BPF programs makes perf take a second longer to end. */
	static const char *const perf[] = { "perf", "record", "--no-bpf-event", "-o", "/dev/fd/7" };
	static const char *const timer[] = { "--", "/bin/sh", "-c", timer_script, NULL };
	AUTO_FREE char *pid = xasprintf("--pid=%d", target);
	VECTOR(const char *) argv = { 0 };

	vector__append(&argv, perf, ARRAY_SIZE(perf));
	if (!records_processors(args))
		vector__push(&argv, pid);
	vector__append(&argv, args->items, args->len);
	vector__append(&argv, timer, ARRAY_SIZE(timer));

	pid_t child = spawn_child(argv.items, fds, &keeper->child_mask);

	vector__exit(&argv);
	return child;
}

/* Waits until perf has ended or @fd can be read. */
static int recorder__wait(const struct recorder *recorder, const struct keeper *keeper, int fd,
			  struct child_event *event, struct error *err)
{
	do {
		if (keeper__wait(keeper, fd, 0, event))
			return error__set(err, -EINTR, "interrupted");
	} while (event->pid && (event->pid != recorder->pid || WIFSTOPPED(event->status)));
	return 0;
}

int recorder__start(struct recorder *recorder, const struct keeper *keeper,
		    const struct strlist *args, pid_t target, int recording, struct error *err)
{
	struct child_event event;
	int ends[2];
	char byte;

	recorder->output = open_scratch_file(err);
	if (recorder->output < 0)
		return recorder->output;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error__system(err, "cannot make a socket");
	recorder->control = lift_fd(ends[0]);

	/* While we hold perf's end too, ours can be read only if the script has written to it. */
	CLEANUP(close_fd) int theirs = lift_fd(ends[1]);
	const int fds[NR_CHILD_FDS] = {
		[STDOUT_FILENO] = recorder->output,
		[STDERR_FILENO] = recorder->output,
		[RECORDING_FD] = recording,
		[CONTROL_FD] = theirs,
	};

	if (recorder->control < 0 || theirs < 0)
		return error__system(err, "cannot open another file");
	recorder->pid = spawn_perf(keeper, args, target, fds);
	if (recorder->pid == -ENOENT)
		return error__set(
			err, -ENOENT,
			"perf is not on PATH; install it (Debian: linux-perf; Ubuntu: linux-tools-generic; Fedora: perf)");
	if (recorder->pid < 0)
		return error__set(err, -ECHILD, "cannot start perf: %s", strerror(-recorder->pid));
	if (recorder__wait(recorder, keeper, recorder->control, &event, err))
		return -EINTR;
	if (event.pid || read(recorder->control, &byte, 1) != 1)
		return recorder__explain(recorder, false, err);
	return 0;
}

int recorder__finish(struct recorder *recorder, const struct keeper *keeper, struct error *err)
{
	struct child_event event;

	close_fd(&recorder->control);
	if (recorder__wait(recorder, keeper, -1, &event, err))
		return -EINTR;
	return event.status ? recorder__explain(recorder, true, err) : 0;
}

static int refuse_forbidden(struct error *err)
{
	CLEANUP(lines__exit) struct lines lines = { 0 };
	const char *level = lines__open(&lines, "/proc/sys/kernel/perf_event_paranoid", err) ?
				    NULL :
				    lines__next(&lines);

	return error__set(
		err, -EPERM,
		"the kernel does not let perf record this (perf_event_paranoid is %s). Allow it with "
		"'sudo sysctl kernel.perf_event_paranoid=1'; in a container, add CAP_PERFMON",
		level ?: "unknown");
}

int recorder__explain(const struct recorder *recorder, bool had_started, struct error *err)
{
	char text[4096] = "";

	if (!had_started && pread(recorder->output, text, sizeof(text) - 1, 0) > 0 &&
	    strstr(text, "perf_event_paranoid"))
		return refuse_forbidden(err);
	error__printf(err, "perf record failed; check -e, --call-graph and --record-args, and that "
			   "TMPDIR has room");
	error__quote(err, recorder->output, had_started);
	return -ECHILD;
}

void recorder__exit(struct recorder *recorder)
{
	close_fd(&recorder->output);
	close_fd(&recorder->control);
}
