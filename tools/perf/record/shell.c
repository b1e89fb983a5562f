// SPDX-License-Identifier: GPL-2.0
#include "record/shell.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/lines.h"
#include "record/recorder.h"
#include "record/syntax.h"
#include "record/take-maps.h"
#include "session/appendix/times-trailer.h"

enum { EXEC_FD = 9, LEFTOVER_SECONDS = 10 };

/*
 * The shell stops itself, so that perf can attach before the command starts. While the command
 * runs, the shell keeps descriptor 9 in a copy that is closed on exec.
 */
#define SCRIPT "kill -STOP $$; eval \"$1\" 9>&-"
#define SCRIPT_IN_FOLDER "CDPATH= cd -P -- \"$2\" || exit; set -- \"$1\"; " SCRIPT

struct attempt {
	const struct shell_job *job;
	const struct keeper *keeper;
	struct baton *baton;
	int output;
	pid_t pid; /* Of the shell, or of the program that has taken its place. */
	struct child_event last; /* The latest time that this process stopped or ended. */
	struct recorder recorder;
	struct times_trailer times;
};

static void attempt__exit(struct attempt *attempt)
{
	close_fd(&attempt->output);
	recorder__exit(&attempt->recorder);
}

static int attempt__await_shell(struct attempt *attempt, struct error *err)
{
	do {
		if (keeper__wait(attempt->keeper, -1, 0, &attempt->last))
			return error__set(err, -EINTR, "interrupted");
	} while (attempt->last.pid != attempt->pid);
	return 0;
}

static int attempt__refuse_status(const struct attempt *attempt, struct error *err)
{
	const struct shell_job *job = attempt->job;
	int status = attempt->last.status;

	error__printf(err, "%s", job->role);
	if (!job->is_ours)
		error__append(err, ", '%s',", job->command);
	if (WIFSIGNALED(status))
		error__append(err, " was killed by signal %d (%s)", WTERMSIG(status),
			      strsignal(WTERMSIG(status)));
	else
		error__append(err, " failed with status %d", WEXITSTATUS(status));
	if (!job->is_ours && !job->folder)
		error__append(err, "; fix it or, if that status is normal, end it with '|| true'");
	if (!job->show_output)
		error__quote(err, attempt->output, true);
	return -ECHILD;
}

/* Leaves a shell stopped just before @command. @exec_fd may be 0. */
static int attempt__hold_shell(struct attempt *attempt, const char *command, int exec_fd,
			       struct error *err)
{
	const char *folder = attempt->job->folder, *script = folder ? SCRIPT_IN_FOLDER : SCRIPT;
	const char *const argv[] = { "/bin/sh", "-c", script, "sh", command, folder, NULL };
	const int fds[NR_CHILD_FDS] = {
		[STDOUT_FILENO] = attempt->output,
		[STDERR_FILENO] = attempt->output,
		[EXEC_FD] = exec_fd,
	};

	attempt->pid = spawn_child(argv, fds, &attempt->keeper->child_mask);
	if (attempt->pid < 0)
		return error__set(err, -ECHILD, "cannot start /bin/sh: %s",
				  strerror(-attempt->pid));
	if (attempt__await_shell(attempt, err))
		return -EINTR;
	return WIFSTOPPED(attempt->last.status) ? 0 : attempt__refuse_status(attempt, err);
}

/*
 * Lets the shell expand, redirect and exec, and leaves the program stopped before its first
 * instruction. The exec closes the last writing end of a pipe, and we have the kernel announce that
 * with SIGSTOP in place of SIGIO. Unlike ptrace, this works under a debugger and in any container.
 */
static int attempt__hold_program(struct attempt *attempt, const char *command, struct error *err)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return error__system(err, "cannot make a pipe");

	CLEANUP(close_fd) int reader = lift_fd(ends[0]);
	CLEANUP(close_fd) int writer = lift_fd(ends[1]);

	if (reader < 0 || writer < 0)
		return error__system(err, "cannot open another file");

	int failure = attempt__hold_shell(attempt, command, writer, err);

	if (failure)
		return failure;
	close_fd(&writer);
	if (fcntl(reader, F_SETOWN, attempt->pid) || fcntl(reader, F_SETSIG, SIGSTOP) ||
	    fcntl(reader, F_SETFL, O_ASYNC))
		return error__system(err, "cannot watch a pipe");
	kill(attempt->pid, SIGCONT);
	return attempt__await_shell(attempt, err);
}

/* The kernel shows a process's executable to those who may also sample the process. */
static bool may_attach(pid_t pid)
{
	AUTO_FREE char *path = xasprintf("/proc/%d/exe", pid);
	char byte;

	return readlink(path, &byte, 1) > 0;
}

/* Leaves the command stopped at its start, with no shell around it unless it needs one. */
static int attempt__hold(struct attempt *attempt, struct error *err)
{
	const struct shell_job *job = attempt->job;
	AUTO_FREE char *program = command_with_exec(job->command);

	if (program && job->perf_args && recorder_must_see_exec(job->perf_args))
		return attempt__hold_shell(attempt, program, 0, err);
	if (program) {
		int failure = attempt__hold_program(attempt, program, err);

		if (failure)
			return failure;
		if (WIFSTOPPED(attempt->last.status)) {
			if (may_attach(attempt->pid))
				return 0;
			/* It is set-user-ID, as sudo is. perf can still attach to a shell. */
			kill(attempt->pid, SIGKILL);
			waitpid(attempt->pid, NULL, 0);
		} else if (attempt->last.status) {
			return attempt__refuse_status(attempt, err);
		}
	}
	return attempt__hold_shell(attempt, job->command, 0, err);
}

static int attempt__refuse_leftover(const struct attempt *attempt, struct error *err)
{
	AUTO_FREE char *path = xasprintf("/proc/%d/comm", find_child(attempt->recorder.pid));
	CLEANUP(lines__exit) struct lines lines = { 0 };
	const char *name = lines__open(&lines, path, err) ? NULL : lines__next(&lines);

	return error__set(
		err, -ETIMEDOUT,
		"%s, '%s', left '%s' running for more than %d seconds. If that is a server, start it "
		"with --prepare; if it is part of the work, make the command wait for it",
		attempt->job->role, attempt->job->command, name ?: "a process", LEFTOVER_SECONDS);
}

static uint64_t nanoseconds(struct timeval time)
{
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

/* Lets the command go, and adds up the times of its processes as they end. */
static int attempt__follow(struct attempt *attempt, struct error *err)
{
	struct rusage before = attempt->last.usage;
	struct baton *baton = attempt->baton;
	struct child_event event;

	if (baton__start(baton, attempt->keeper, attempt->recorder.pid, err))
		return -EINTR;

	uint64_t user = 0, system = 0, deadline = 0, start = baton__clock(baton);

	kill(attempt->pid, SIGCONT);
	do {
		int failure = baton__wait(baton, attempt->keeper, deadline, &event, err);

		if (failure)
			return failure == -ETIMEDOUT ? attempt__refuse_leftover(attempt, err) :
						       failure;
		if (WIFSTOPPED(event.status))
			continue;
		if (event.pid == attempt->recorder.pid)
			return recorder__explain(&attempt->recorder, true, err);
		attempt->times.wall = baton__clock(baton) - start;
		user += nanoseconds(event.usage.ru_utime);
		system += nanoseconds(event.usage.ru_stime);
		if (deadline || event.pid != attempt->pid)
			continue;
		attempt->last = event;
		if (event.status)
			return attempt__refuse_status(attempt, err);
		if (attempt->job->may_leave_processes)
			break;
		deadline = baton__clock(baton) + 1000000000ULL * LEFTOVER_SECONDS;
	} while (find_child(attempt->recorder.pid));
	attempt->times.user = user - min(user, nanoseconds(before.ru_utime));
	attempt->times.system = system - min(system, nanoseconds(before.ru_stime));
	return baton__finish(baton, attempt->keeper, err);
}

static int attempt__record(struct attempt *attempt, struct error *err)
{
	const struct shell_job *job = attempt->job;
	const struct stored_turns *turns = &attempt->baton->turns;
	struct timespec start;

	clock_gettime(CLOCK_REALTIME_COARSE, &start);

	int failure = recorder__start(&attempt->recorder, attempt->keeper, job->perf_args,
				      attempt->pid, job->recording, err);

	failure = failure ?: attempt__follow(attempt, err);
	failure = failure ?: recorder__finish(&attempt->recorder, attempt->keeper, err);
	if (!failure && turns->interleaved && stored_turns__append(turns, job->recording))
		return error__system(err, "cannot add the command's turns to its recording");
	if (!failure && take_jit_maps(job->recording, &start))
		return error__system(err, "cannot add the command's JIT maps to its recording");
	if (!failure && times_trailer__append(&attempt->times, job->recording))
		return error__system(err, "cannot add the command's times to its recording");
	return failure;
}

int shell_job__run_in_keeper(const struct shell_job *job, const struct keeper *keeper,
			     struct baton *baton, struct error *err)
{
	CLEANUP(attempt__exit)
	struct attempt attempt = { .job = job, .keeper = keeper, .baton = baton };

	attempt.output = job->show_output ? lift_fd(dup(STDERR_FILENO)) : open_scratch_file(err);
	if (attempt.output < 0)
		return job->show_output ? error__system(err, "cannot open another file") : -EIO;

	int failure = attempt__hold(&attempt, err);

	if (failure)
		return failure;
	return job->perf_args ? attempt__record(&attempt, err) : attempt__follow(&attempt, err);
}

static int run_alone(const struct keeper *keeper, const void *job, struct error *err)
{
	struct baton baton = { 0 };

	return shell_job__run_in_keeper(job, keeper, &baton, err);
}

int shell_job__run(const struct shell_job *job, struct supervisor *supervisor, struct error *err)
{
	return supervisor__run(supervisor, run_alone, job, err);
}
