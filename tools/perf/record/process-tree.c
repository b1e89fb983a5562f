// SPDX-License-Identifier: GPL-2.0
#include "record/process-tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/clock.h"
#include "record/child.h"

enum { POLL_MICROSECONDS = 20, PATIENCE_MS = 1000 };

struct pid_list {
	VECTOR(pid_t) pids;
};

static void pid_list__exit(struct pid_list *list)
{
	vector__exit(&list->pids);
}

static void pid_list__read_threads(struct pid_list *list, pid_t pid)
{
	AUTO_FREE char *path = xasprintf("/proc/%d/task", pid);
	DIR *folder = opendir(path);

	list->pids.len = 0;
	if (!folder)
		return;
	for (const struct dirent *entry; (entry = readdir(folder));)
		if (entry->d_name[0] != '.')
			vector__push(&list->pids, (pid_t)strtol(entry->d_name, NULL, 10));
	closedir(folder);
}

struct thread_status {
	char state; /* The letter that ps shows. X if the thread is gone. */
	int cpu; /* The one that it last ran on. */
};

static struct thread_status thread_status__read(pid_t pid, pid_t tid)
{
	enum { STATE_FIELD = 3, CPU_FIELD = 39 }; /* See proc_pid_stat(5). */
	AUTO_FREE char *path = xasprintf("/proc/%d/task/%d/stat", pid, tid);
	CLEANUP(close_fd) int fd = lift_fd(open(path, O_RDONLY | O_CLOEXEC));
	struct thread_status status = { .state = 'X' };
	char text[1024] = "";

	if (fd < 0 || read(fd, text, sizeof(text) - 1) <= 0)
		return status;

	char *rest = strrchr(text, ')');

	for (int number = STATE_FIELD - 1; rest && number <= CPU_FIELD; number++) {
		const char *field = strsep(&rest, " ");

		if (number == STATE_FIELD)
			status.state = *field;
		if (number == CPU_FIELD)
			status.cpu = (int)strtol(field, NULL, 10);
	}
	return status;
}

/*
 * Signals each thread that has not stopped. One signal for the process would not do: the thread
 * that gets it may be waiting for a disk, and the others would run on until it wakes. Such a thread
 * is not waited for, since it will stop before it returns from the kernel.
 * Returns how many threads to wait for, or -EPERM.
 */
static int tree_process__signal(struct tree_process *process, const struct pid_list *threads)
{
	bool is_first_time = !process->was_signalled;
	int nr_awaited = 0;

	vector__for_each(&threads->pids, tid) {
		char state = thread_status__read(process->pid, *tid).state;

		if (strchr("TtZX", state))
			continue;
		if (syscall(SYS_tgkill, process->pid, *tid, SIGSTOP) && errno == EPERM)
			return -EPERM;
		process->was_signalled = true;
		nr_awaited += is_first_time || state == 'R' || state == 'S';
	}
	return nr_awaited;
}

/* Must come before the first signal, which wakes every thread. */
static void process_tree__note_busy(struct process_tree *tree, pid_t pid,
				    const struct pid_list *threads)
{
	vector__for_each(&threads->pids, tid) {
		struct thread_status status = thread_status__read(pid, *tid);

		if (status.state == 'R' && status.cpu < CPU_SETSIZE)
			vector__push(
				&tree->steering.threads,
				(struct busy_thread){ .pid = pid, .tid = *tid, .cpu = status.cpu });
	}
}

/* Leaves the process's threads in @threads. Once they have stopped, they start no others. */
static int process_tree__stop_one(struct process_tree *tree, struct tree_process *process,
				  struct pid_list *threads)
{
	uint64_t deadline = clock__milliseconds() + PATIENCE_MS;
	int nr_awaited;

	pid_list__read_threads(threads, process->pid);
	process_tree__note_busy(tree, process->pid, threads);
	while ((nr_awaited = tree_process__signal(process, threads)) > 0 &&
	       clock__milliseconds() < deadline) {
		usleep(POLL_MICROSECONDS);
		pid_list__read_threads(threads, process->pid);
	}
	return min(nr_awaited, 0);
}

static bool process_tree__has(const struct process_tree *tree, pid_t pid)
{
	vector__for_each(&tree->stopped, process)
		if (process->pid == pid)
			return true;
	return false;
}

static void process_tree__add_children(struct process_tree *tree, pid_t pid, pid_t tid,
				       pid_t except)
{
	AUTO_FREE char *path = xasprintf("/proc/%d/task/%d/children", pid, tid);
	FILE *children = fopen(path, "re");

	for (pid_t child; (child = next_child(children));)
		if (child != except && !process_tree__has(tree, child))
			vector__push(&tree->stopped, (struct tree_process){ .pid = child });
	if (children)
		fclose(children);
}

int process_tree__stop(struct process_tree *tree, pid_t except, struct error *err)
{
	CLEANUP(pid_list__exit) struct pid_list threads = { 0 };

	for (size_t next = 0;; next++) {
		/* A process that ends before it has stopped leaves its children to us. */
		if (next == tree->stopped.len)
			process_tree__add_children(tree, getpid(), getpid(), except);
		if (next == tree->stopped.len)
			return 0;

		pid_t pid = tree->stopped.items[next].pid;

		if (process_tree__stop_one(tree, &tree->stopped.items[next], &threads))
			return error__set(
				err, -EACCES,
				"cannot stop process %d, which a command started as another user. Leave out --interleave",
				pid);
		vector__for_each(&threads.pids, tid)
			process_tree__add_children(tree, pid, *tid, except);
	}
}

void process_tree__continue(struct process_tree *tree)
{
	for (; tree->stopped.len; tree->stopped.len--) {
		const struct tree_process *process = vector__last(&tree->stopped);

		if (process->was_signalled)
			steering__wake(&tree->steering, process->pid);
	}
	tree->steering.threads.len = 0;
}

void process_tree__exit(struct process_tree *tree)
{
	process_tree__continue(tree);
	vector__exit(&tree->stopped);
	steering__exit(&tree->steering);
}
