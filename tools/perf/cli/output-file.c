// SPDX-License-Identifier: GPL-2.0
#include "cli/output-file.h"

#include <fcntl.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/alloc.h"
#include "lib/same-file.h"

static char *folder_of(const char *path)
{
	AUTO_FREE char *copy = xstrdup(path);

	return xstrdup(dirname(copy));
}

int output_file__check(const char *path, struct error *err)
{
	AUTO_FREE char *folder = folder_of(path);

	return access(path, F_OK) && access(folder, W_OK) ? error__system(err, path) : 0;
}

int output_file__spare(const char *path, const char *input, struct error *err)
{
	AUTO_FREE char *target = realpath(path, NULL);
	AUTO_FREE char *folder = target ? folder_of(target) : NULL;
	const char *source = strcmp(input, "-") ? input : "/dev/stdin";

	if (target && (same_file(target, source) || same_file(folder, source)))
		return error__set(err, -EEXIST,
				  "%s: writing there would destroy the input %s; name another file",
				  path, input);
	return 0;
}

int stream__flush(FILE *stream, const char *name, struct error *err)
{
	return fflush(stream) || ferror(stream) ? error__system(err, name) : 0;
}

static mode_t mode_of_new_files(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return DEFFILEMODE & ~mask;
}

static void output_file__exit(struct output_file *file)
{
	if (file->draft)
		pthread_sigmask(SIG_SETMASK, &file->signals, NULL);
	free(file->draft);
	free(file->target);
}

static int output_file__open_draft(struct output_file *file, mode_t mode, struct error *err)
{
	AUTO_FREE char *folder = NULL;
	sigset_t all;
	int fd;

	/* A symbolic link stays one. */
	file->target = realpath(file->path, NULL) ?: xstrdup(file->path);
	folder = folder_of(file->target);
	file->draft = xasprintf("%s/.perfdelta-XXXXXX", folder);

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &file->signals);
	fd = mkostemp(file->draft, O_CLOEXEC);
	if (fd < 0) {
		int ret = error__system(err, file->path);

		output_file__exit(file);
		return ret;
	}
	fchmod(fd, mode);
	file->stream = allocated(fdopen(fd, "w"));
	return 0;
}

/* For a device or FIFO, and for a file that the shell has opened as our /dev/stdout. */
static int output_file__open_straight(struct output_file *file, struct error *err)
{
	file->stream = fopen(file->path, "ae");
	return file->stream ? 0 : error__system(err, file->path);
}

int output_file__open(struct output_file *file, const char *path, struct error *err)
{
	struct stat st;

	*file = (struct output_file){ .path = path };
	if (lstat(path, &st))
		return output_file__open_draft(file, mode_of_new_files(), err);
	if (stat(path, &st) || !S_ISREG(st.st_mode) || same_file(path, "/dev/stdout") ||
	    same_file(path, "/dev/stderr"))
		return output_file__open_straight(file, err);
	/* Renaming would get around the file's own protection. */
	if (access(path, W_OK))
		return error__system(err, path);
	return output_file__open_draft(file, st.st_mode & ACCESSPERMS, err);
}

int output_file__close(struct output_file *file, struct error *err)
{
	int ret = stream__flush(file->stream, file->path, err);

	if (fclose(file->stream) && !ret)
		ret = error__system(err, file->path);
	if (file->draft && !ret && rename(file->draft, file->target))
		ret = error__system(err, file->path);
	if (file->draft && ret)
		unlink(file->draft);
	output_file__exit(file);
	return ret;
}

void output_file__abandon(struct output_file *file)
{
	fclose(file->stream);
	if (file->draft)
		unlink(file->draft);
	output_file__exit(file);
}
