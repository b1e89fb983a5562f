// SPDX-License-Identifier: GPL-2.0
#include "record/shell.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/clock.h"
#include "lib/lines.h"
#include "lib/vector.h"

enum { RECORDING_FD = 7, OUTPUT_FD = 8, CLOCK_FD = 9, QUOTED_BYTES = 600 };

/*
 * What perf runs. It writes a line as the command starts and one with its status as it ends, which
 * both times it and tells its failure from perf's.
 */
static const char wrapper[] = "echo >&9; (eval \"$1\") >&8 2>&8 7>&- 8>&- 9>&-; echo $? >&9";

struct attempt {
	int output, perf_output, clock[2];
	bool started, ended;
	int status, perf_status;
	double seconds;
};

int open_scratch_file(struct error *err)
{
	const char *folder = getenv("TMPDIR");
	AUTO_FREE char *path =
		xasprintf("%s/perfdelta-XXXXXX", folder && *folder ? folder : P_tmpdir);
	int fd = lift_fd(mkostemp(path, O_CLOEXEC));

	return fd < 0 || unlink(path) ? error__system(err, path) : fd;
}

static int attempt__open(struct attempt *attempt, bool show_output, struct error *err)
{
	if (pipe2(attempt->clock, O_CLOEXEC))
		return error__system(err, "cannot make a pipe");
	attempt->clock[1] = lift_fd(attempt->clock[1]);
	attempt->output = show_output ? lift_fd(dup(STDERR_FILENO)) : open_scratch_file(err);
	if (attempt->clock[1] < 0 || (show_output && attempt->output < 0))
		return error__system(err, "cannot open another file");
	attempt->perf_output = open_scratch_file(err);
	return attempt->output < 0 || attempt->perf_output < 0 ? -EIO : 0;
}

static void attempt__exit(struct attempt *attempt)
{
	const int fds[] = { attempt->output, attempt->perf_output, attempt->clock[0],
			    attempt->clock[1] };

	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		if (fds[i] > 0)
			close(fds[i]);
}

static pid_t shell_job__spawn(const struct shell_job *job, const struct supervisor *supervisor,
			      const struct attempt *attempt)
{
	/* Watching for BPF programs makes perf take a second longer to end. */
	static const char *const perf[] = { "perf", "record", "--no-bpf-event", "-o", "/dev/fd/7" };
	const char *const shell[] = { "/bin/sh", "-c", wrapper, "sh", job->command, NULL };
	const int fds[NR_CHILD_FDS] = {
		[STDOUT_FILENO] = attempt->perf_output, [STDERR_FILENO] = attempt->perf_output,
		[RECORDING_FD] = job->recording,	[OUTPUT_FD] = attempt->output,
		[CLOCK_FD] = attempt->clock[1],
	};
	VECTOR(const char *) argv = { 0 };

	if (job->perf_args) {
		vector__append(&argv, perf, ARRAY_SIZE(perf));
		vector__append(&argv, job->perf_args->items, job->perf_args->len);
		vector__push(&argv, "--");
	}
	vector__append(&argv, shell, ARRAY_SIZE(shell));

	pid_t child = supervisor__spawn(supervisor, (char *const *)argv.items, fds);

	vector__exit(&argv);
	return child;
}

/* We hold the pipe's other end too, so it never ends: only the child does. */
static int attempt__follow(struct attempt *attempt, struct supervisor *supervisor, pid_t child)
{
	uint64_t start = 0;
	int ret;
	char byte;

	while ((ret = supervisor__wait(supervisor, child, attempt->clock[0],
				       &attempt->perf_status)) > 0 &&
	       read(attempt->clock[0], &byte, 1) == 1) {
		if (!attempt->started) {
			attempt->started = true;
			start = clock__nanoseconds();
		} else if (byte == '\n') {
			attempt->ended = true;
			attempt->seconds = (double)(clock__nanoseconds() - start) / 1e9;
		} else {
			attempt->status = 10 * attempt->status + (byte - '0');
		}
	}
	return ret;
}

/* Appends the start or the end of what was written to @fd, on one line. */
static void error__quote(struct error *err, int fd, bool from_end)
{
	off_t size = lseek(fd, 0, SEEK_END);
	char text[QUOTED_BYTES + 1] = "", *rest;
	bool is_long = size > QUOTED_BYTES;

	if (size <= 0 ||
	    pread(fd, text, QUOTED_BYTES, from_end && is_long ? size - QUOTED_BYTES : 0) <= 0)
		return;
	error__append(err, ". It said:%s", from_end && is_long ? " ..." : "");
	for (char *word = strtok_r(text, " \t\r\n", &rest); word;
	     word = strtok_r(NULL, " \t\r\n", &rest))
		error__append(err, " %s", word);
}

static bool perf_was_forbidden(int output)
{
	char text[4096] = "";

	return pread(output, text, sizeof(text) - 1, 0) > 0 && strstr(text, "perf_event_paranoid");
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

static int shell_job__judge(const struct shell_job *job, const struct attempt *attempt,
			    struct error *err)
{
	if (attempt->ended && attempt->status) {
		error__printf(err,
			      "%s, '%s', failed with status %d; mend it, or end it with '|| true'",
			      job->role, job->command, attempt->status);
		if (!job->show_output)
			error__quote(err, attempt->output, true);
		return -ECHILD;
	}
	if (attempt->ended && !attempt->perf_status)
		return 0;
	if (!job->perf_args)
		return error__set(err, -ECHILD, "the shell that ran %s, '%s', was killed",
				  job->role, job->command);
	if (perf_was_forbidden(attempt->perf_output))
		return refuse_forbidden(err);
	error__printf(err,
		      "perf record failed; check -e and --record-args, and that TMPDIR has room");
	error__quote(err, attempt->perf_output, attempt->started);
	return -ECHILD;
}

int shell_job__run(const struct shell_job *job, struct supervisor *supervisor, double *seconds,
		   struct error *err)
{
	CLEANUP(attempt__exit) struct attempt attempt = { 0 };
	int failure = attempt__open(&attempt, job->show_output, err);

	if (failure)
		return failure;

	pid_t child = shell_job__spawn(job, supervisor, &attempt);

	if (child == -ENOENT && job->perf_args)
		return error__set(
			err, child,
			"perf is not on PATH; install it (Debian: linux-perf; Ubuntu: linux-tools-generic; Fedora: perf)");
	if (child < 0)
		return error__set(err, child, "cannot start %s: %s",
				  job->perf_args ? "perf" : "/bin/sh", strerror(-child));
	if (attempt__follow(&attempt, supervisor, child))
		return error__set(err, -EINTR, "interrupted");
	*seconds = attempt.seconds;
	return shell_job__judge(job, &attempt, err);
}
