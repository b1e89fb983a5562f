// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/job.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PIPE_SIZE (1 << 20) /* As much as one poll takes in. */
#define LONGEST_LINE 4096
#define TAB_WIDTH 8
#define EXIT_NOT_RUN 127

/* Returns the end for the child to write to, or -1. */
static int capture__open(struct capture *capture)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return -1;
	fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE);
	capture->fd = ends[0];
	return ends[1];
}

static void capture__end_line(struct capture *capture)
{
	vector__push(&capture->unfinished, '\0');
	strlist__add(&capture->lines, capture->unfinished.items);
	capture->unfinished.len = 0;
}

static void capture__add(struct capture *capture, char byte)
{
	if (byte == '\n' || capture->unfinished.len >= LONGEST_LINE)
		capture__end_line(capture);
	if (byte == '\t')
		vector__append(&capture->unfinished, "        ",
			       TAB_WIDTH - capture->unfinished.len % TAB_WIDTH);
	else if (!byte)
		vector__append(&capture->unfinished, "\\x00", strlen("\\x00"));
	else if (byte != '\n')
		vector__push(&capture->unfinished, byte);
}

static void capture__close(struct capture *capture)
{
	if (capture->unfinished.len)
		capture__end_line(capture);
	if (capture->fd >= 0)
		close(capture->fd);
	capture->fd = -1;
}

static void capture__exit(struct capture *capture)
{
	capture__close(capture);
	strlist__exit(&capture->lines);
	vector__exit(&capture->unfinished);
}

/* We may have other threads, so only system calls are safe here. It does not outlive us. */
__attribute__((noreturn)) static void become(char **argv, int output, int messages)
{
	int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

	setsid();
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (dup2(nothing, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
	    dup2(messages, STDERR_FILENO) >= 0)
		execv("/proc/self/exe", argv);
	_exit(EXIT_NOT_RUN);
}

static int job__start(struct job *job, char **argv, struct error *err)
{
	int output = capture__open(&job->output), messages = capture__open(&job->messages);
	int ret;

	job->pid = output < 0 || messages < 0 ? -1 : fork();
	if (!job->pid)
		become(argv, output, messages);
	ret = job->pid < 0 ? error__system(err, "No process could be started") : 0;
	job->state = ret ? JOB_STOPPED : JOB_RUNNING;
	if (output >= 0)
		close(output);
	if (messages >= 0)
		close(messages);
	return ret;
}

struct job *job__new(const struct strlist *args, struct error *err)
{
	SCOPED(job) job = xcalloc(1, sizeof(*job));
	AUTO_FREE char **argv = xcalloc(1 + args->len + 1, sizeof(*argv));

	argv[0] = "perfdelta";
	memcpy(argv + 1, args->items, args->len * sizeof(*argv));
	job->output.fd = job->messages.fd = -1;
	return job__start(job, argv, err) ? NULL : steal(job);
}

static void job__kill(struct job *job, enum job_state why)
{
	if (job->state != JOB_RUNNING)
		return;
	kill(job->pid, SIGKILL); /* It may not lead its group yet. */
	kill(-job->pid, SIGKILL);
	waitpid(job->pid, &job->status, 0);
	capture__close(&job->output);
	capture__close(&job->messages);
	job->state = why;
}

void job__stop(struct job *job)
{
	job__kill(job, JOB_STOPPED);
}

void job__delete(struct job *job)
{
	if (!job)
		return;
	job__stop(job);
	capture__exit(&job->output);
	capture__exit(&job->messages);
	free(job);
}

static bool job__is_full(const struct job *job)
{
	return job->output.lines.len + job->messages.lines.len >= JOB_MAX_LINES ||
	       job->size >= (size_t)JOB_MAX_MIB << 20;
}

static void job__read(struct job *job, struct capture *capture)
{
	AUTO_FREE char *bytes = xcalloc(PIPE_SIZE, 1);
	ssize_t len = read(capture->fd, bytes, PIPE_SIZE), taken = 0;

	for (; taken < len && !job__is_full(job); job->size++)
		capture__add(capture, bytes[taken++]);
	if (taken < len)
		job__kill(job, JOB_OVERFLOWED);
	if (len <= 0)
		capture__close(capture);
}

bool job__poll(struct job *job, int timeout_ms)
{
	struct pollfd streams[] = { { .fd = job->output.fd, .events = POLLIN },
				    { .fd = job->messages.fd, .events = POLLIN } };

	if (job->state != JOB_RUNNING)
		return false;
	if (job->output.fd < 0 && job->messages.fd < 0 &&
	    waitpid(job->pid, &job->status, WNOHANG)) {
		job->state = JOB_ENDED;
		return true;
	}
	if (poll(streams, ARRAY_SIZE(streams), timeout_ms) <= 0)
		return false;
	if (streams[0].revents)
		job__read(job, &job->output);
	if (streams[1].revents)
		job__read(job, &job->messages);
	return true;
}
