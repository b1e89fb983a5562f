// SPDX-License-Identifier: GPL-2.0
#include "record/keeper.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/clock.h"

/* What a keeper sends back when its task is done. */
struct report {
	int failure;
	bool stays; /* The task has left processes running. */
	struct error err;
};

static int read_signal(int signals)
{
	struct signalfd_siginfo info;

	return read(signals, &info, sizeof(info)) == sizeof(info) ? (int)info.ssi_signo : 0;
}

int keeper__wait(const struct keeper *keeper, int fd, uint64_t deadline, struct child_event *event)
{
	struct pollfd watched[] = { { keeper->signals, POLLIN, 0 }, { fd, POLLIN, 0 } };

	for (;;) {
		uint64_t now = clock__milliseconds();

		if (read_signal(keeper->signals) == SIGTERM)
			return -EINTR;
		event->pid = wait4(-1, &event->status, WNOHANG | WUNTRACED, &event->usage);
		if (event->pid > 0)
			return 0;
		if (deadline && now >= deadline)
			return -ETIMEDOUT;
		if (poll(watched, ARRAY_SIZE(watched), deadline ? (int)(deadline - now) : -1) > 0 &&
		    watched[1].revents) {
			*event = (struct child_event){ 0 };
			return 0;
		}
	}
}

int keeper__wait_to_read(const struct keeper *keeper, int fd)
{
	struct pollfd watched[] = { { keeper->signals, POLLIN, 0 }, { fd, POLLIN, 0 } };

	while (!watched[1].revents) {
		poll(watched, ARRAY_SIZE(watched), -1);
		if (read_signal(keeper->signals) == SIGTERM)
			return -EINTR;
	}
	return 0;
}

static int keeper__init(struct keeper *keeper, pid_t parent, struct error *err)
{
	sigset_t held;

	sigemptyset(&held);
	sigaddset(&held, SIGCHLD);
	sigaddset(&held, SIGTERM);
	sigprocmask(SIG_BLOCK, &held, NULL);
	keeper->signals = signalfd(-1, &held, SFD_CLOEXEC | SFD_NONBLOCK);
	/* The keeper changes its name, so that it outlives 'killall -9 perfdelta'. */
	prctl(PR_SET_NAME, "keeper");
	if (keeper->signals < 0 || setpgid(0, 0) || prctl(PR_SET_PDEATHSIG, SIGTERM) ||
	    getppid() != parent)
		return error__system(err, "cannot watch over child processes");
	return adopt_orphans(err);
}

/* The main function of a keeper process. */
static void keeper__serve(struct keeper *keeper, pid_t parent, keeper_task *task,
			  const void *context, int channel)
{
	struct report report = { 0 };
	struct child_event event;

	report.failure =
		keeper__init(keeper, parent, &report.err) ?: task(keeper, context, &report.err);
	if (report.failure)
		end_descendants();
	report.stays = !report.failure && find_child(0);
	send(channel, &report, sizeof(report), MSG_NOSIGNAL);
	while (report.stays && find_child(0)) {
		if (keeper__wait(keeper, -1, 0, &event)) {
			end_descendants();
			return;
		}
	}
}

int supervisor__init(struct supervisor *supervisor, struct error *err)
{
	static const int ending[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE };
	sigset_t held;

	sigemptyset(&held);
	for (size_t i = 0; i < ARRAY_SIZE(ending); i++) {
		struct sigaction action;

		/* Under nohup, SIGHUP stays ignored. */
		if (!sigaction(ending[i], NULL, &action) && action.sa_handler != SIG_IGN)
			sigaddset(&held, ending[i]);
	}
	signal(SIGCHLD, SIG_DFL);
	*supervisor = (struct supervisor){ .signals = signalfd(-1, &held, SFD_CLOEXEC) };
	sigprocmask(SIG_BLOCK, &held, &supervisor->old_mask);
	return supervisor->signals < 0 ? error__system(err, "cannot watch for signals") : 0;
}

/* A keeper as its supervisor sees it. All zeros is none, or one that has reported. */
struct errand {
	pid_t pid;
	int channel;
};

static int supervisor__start(struct supervisor *supervisor, struct errand *errand,
			     keeper_task *task, const void *context, struct error *err)
{
	pid_t parent = getpid();
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return error__system(err, "cannot make a socket");

	pid_t pid = fork();

	if (!pid) {
		struct keeper keeper = { .child_mask = supervisor->old_mask };

		keeper__serve(&keeper, parent, task, context, ends[1]);
		_exit(0);
	}

	int failure = pid < 0 ? error__system(err, "cannot start a process") : 0;

	close(ends[1]);
	if (failure)
		close(ends[0]);
	else
		*errand = (struct errand){ pid, ends[0] };
	return failure;
}

static void supervisor__dismiss(struct supervisor *supervisor, struct errand *errand, bool stays)
{
	close(errand->channel);
	if (stays)
		vector__push(&supervisor->keepers, errand->pid);
	else
		waitpid(errand->pid, NULL, 0);
	*errand = (struct errand){ 0 };
}

/* Takes the report of the keeper that is done first. */
static int supervisor__receive(struct supervisor *supervisor, struct errand errands[2],
			       struct error *err)
{
	struct pollfd watched[] = {
		{ errands[0].pid ? errands[0].channel : -1, POLLIN, 0 },
		{ errands[1].pid ? errands[1].channel : -1, POLLIN, 0 },
		{ supervisor->signals, POLLIN, 0 },
	};
	struct report report = { 0 };

	while (poll(watched, ARRAY_SIZE(watched), -1) < 0)
		continue;
	if (watched[2].revents) {
		supervisor->caught = read_signal(supervisor->signals);
		return error__set(err, -EINTR, "interrupted");
	}

	struct errand *errand = &errands[watched[0].revents ? 0 : 1];

	if (recv(errand->channel, &report, sizeof(report), 0) != sizeof(report))
		report.failure = error__set(&report.err, -ECHILD,
					    "the process that watched over the command was killed");
	supervisor__dismiss(supervisor, errand, report.stays);
	if (report.failure)
		*err = report.err;
	return report.failure;
}

/* Waits for the keepers' reports. After a failure, which may be @failure, it ends the keepers. */
static int supervisor__collect(struct supervisor *supervisor, struct errand errands[2], int failure,
			       struct error *err)
{
	while (!failure && (errands[0].pid || errands[1].pid))
		failure = supervisor__receive(supervisor, errands, err);
	for (int i = 0; i < 2; i++)
		if (errands[i].pid)
			kill(errands[i].pid, SIGTERM);
	for (int i = 0; i < 2; i++)
		if (errands[i].pid)
			supervisor__dismiss(supervisor, &errands[i], false);
	return failure;
}

int supervisor__run(struct supervisor *supervisor, keeper_task *task, const void *context,
		    struct error *err)
{
	struct errand errands[2] = { 0 };
	int failure = supervisor__start(supervisor, &errands[0], task, context, err);

	return supervisor__collect(supervisor, errands, failure, err);
}

int supervisor__run_two(struct supervisor *supervisor, keeper_task *task, const void *first,
			const void *second, struct error *err)
{
	struct errand errands[2] = { 0 };
	int failure = supervisor__start(supervisor, &errands[0], task, first, err);

	failure = failure ?: supervisor__start(supervisor, &errands[1], task, second, err);
	return supervisor__collect(supervisor, errands, failure, err);
}

void supervisor__exit(struct supervisor *supervisor)
{
	/* SIGKILL gives a keeper no chance to end its processes, so a server stays up. */
	vector__for_each(&supervisor->keepers, pid)
		kill(*pid, supervisor->caught ? SIGTERM : SIGKILL);
	vector__for_each(&supervisor->keepers, pid)
		waitpid(*pid, NULL, 0);
	vector__exit(&supervisor->keepers);
	if (supervisor->caught)
		raise(supervisor->caught);
	if (supervisor->signals >= 0)
		close(supervisor->signals);
	sigprocmask(SIG_SETMASK, &supervisor->old_mask, NULL);
}
