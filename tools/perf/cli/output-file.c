// SPDX-License-Identifier: GPL-2.0
#include "cli/output-file.h"

#include <elf.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <sys/param.h>
#include <unistd.h>

#include "lib/alloc.h"
#include "lib/path.h"
#include "lib/same-file.h"

/* What we read from a folder that is an input, apart from programs. */
#define PARTS_OF_INPUTS "@(data|data.+([0-9])|kallsyms|perf-*.map)"

/* Where @path leads if it is a symbolic link, which must stay one. Nothing need be there yet. */
static char *follow_links(const char *path)
{
	char *target = xstrdup(path), link[PATH_MAX];
	ssize_t len;

	for (int i = 0; i < MAXSYMLINKS && (len = readlink(target, link, sizeof(link))) > 0; i++) {
		AUTO_FREE char *folder = *link == '/' ? xstrdup("") : path__folder(target);

		free(target);
		target = xasprintf("%s/%.*s", folder, (int)len, link);
	}
	return target;
}

/* A device, a FIFO or anything else that cannot be replaced. */
static bool is_special(const char *path)
{
	struct stat st;

	return !stat(path, &st) && !S_ISREG(st.st_mode);
}

/* The descriptor under which our parent has opened @path for us, or -1. */
static int inherited_fd(const char *path)
{
	if (!fnmatch("/@(dev|proc/self)/fd/+([0-9])", path, FNM_EXTMATCH))
		return (int)strtol(basename(path), NULL, 10);
	if (same_file(path, "/dev/stdout"))
		return STDOUT_FILENO;
	return same_file(path, "/dev/stderr") ? STDERR_FILENO : -1;
}

/* Neither need exist, as the recordings that `run` is about to keep do not. */
static bool same_place(const char *a, const char *b)
{
	AUTO_FREE char *a_folder = path__folder(a), *b_folder = path__folder(b);

	return !strcmp(basename(a), basename(b)) && same_file(a_folder, b_folder);
}

int output_file__spare(const char *path, const char *input, struct error *err)
{
	AUTO_FREE char *target = follow_links(path);
	AUTO_FREE char *folder = path__folder(target);
	const char *source = strcmp(input, "-") ? input : "/dev/stdin";
	bool is_part = !fnmatch(PARTS_OF_INPUTS, basename(target), FNM_EXTMATCH) &&
		       same_file(folder, source);

	if (!is_special(path) && (is_part || same_file(path, source) || same_place(target, source)))
		return error__set(err, -EEXIST,
				  "%s: writing there would destroy the input %s; name another file",
				  path, input);
	return 0;
}

static bool is_program(const char *path)
{
	char magic[SELFMAG] = "";
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	bool is_elf = fd >= 0 && read(fd, magic, SELFMAG) > 0 && !memcmp(magic, ELFMAG, SELFMAG);

	if (fd >= 0)
		close(fd);
	return is_elf;
}

static int output_file__open_draft(struct output_file *file, struct error *err)
{
	AUTO_FREE char *target = follow_links(file->path);
	bool exists = !access(file->path, F_OK);

	/* Renaming would get around the file's own protection. */
	if (exists ? access(target, W_OK) != 0 : errno != ENOENT || ends_with(target, "/"))
		return error__system(err, file->path);
	/* Only the samples tell which programs are inputs. */
	if (is_program(target))
		return error__set(err, -EEXIST,
				  "%s: writing there would destroy a program; name another file",
				  file->path);
	if (atomic_file__open(&file->draft, target, ATOMIC_FILE_REPLACING))
		return exists ? error__set(err, -EACCES,
					   "%s: cannot create a temporary file in its folder: %m",
					   file->path) :
				error__system(err, file->path);
	file->stream = file->draft.stream;
	return 0;
}

int output_file__open(struct output_file *file, const char *path, struct error *err)
{
	int fd = inherited_fd(path);

	*file = (struct output_file){ .path = path };
	if (fd < 0 && !is_special(path))
		return output_file__open_draft(file, err);
	/* Opening an inherited file anew would lose its position, and cannot be done to a socket.
	 */
	fd = fd < 0 ? open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC) : fcntl(fd, F_DUPFD_CLOEXEC, 0);
	file->stream = fd < 0 ? NULL : fdopen(fd, "w");
	if (file->stream)
		return 0;

	int ret = error__system(err, path);

	if (fd >= 0)
		close(fd);
	return ret;
}

int output_file__check(const char *path, struct error *err)
{
	struct output_file trial;
	struct stat st;
	int ret;

	/* A trial would end the reader of a FIFO, and may rewind a device. */
	if (inherited_fd(path) < 0 && !stat(path, &st) && !S_ISREG(st.st_mode) &&
	    !S_ISDIR(st.st_mode))
		return access(path, W_OK) ? error__system(err, path) : 0;
	ret = output_file__open(&trial, path, err);
	if (!ret)
		output_file__abandon(&trial);
	return ret;
}

int stream__flush(FILE *stream, const char *name, struct error *err)
{
	return fflush(stream) || ferror(stream) ? error__system(err, name) : 0;
}

int output_file__close(struct output_file *file, struct error *err)
{
	if (file->draft.stream)
		return atomic_file__commit(&file->draft) ? error__system(err, file->path) : 0;

	int ret = stream__flush(file->stream, file->path, err);

	return fclose(file->stream) && !ret ? error__system(err, file->path) : ret;
}

void output_file__abandon(struct output_file *file)
{
	if (file->draft.stream)
		atomic_file__abandon(&file->draft);
	else
		fclose(file->stream);
}

void set_up_output_signals(void)
{
	sigset_t broken_pipe;

	sigemptyset(&broken_pipe);
	sigaddset(&broken_pipe, SIGPIPE);
	pthread_sigmask(SIG_UNBLOCK, &broken_pipe, NULL);
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_IGN);
}
