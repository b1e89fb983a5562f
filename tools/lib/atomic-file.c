// SPDX-License-Identifier: GPL-2.0
#include "lib/atomic-file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/alloc.h"
#include "lib/clock.h"
#include "lib/path.h"

/* linkat() can give a name to an O_TMPFILE file only through this folder. */
#define OWN_FILES "/proc/self/fd"

/* Links @fd to the file's name, or creates that file if @fd is -1. Returns a descriptor, or -1. */
static int atomic_file__take_name(struct atomic_file *file, int fd)
{
	AUTO_FREE char *handle = xasprintf(OWN_FILES "/%d", fd);
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &file->signals);
	if (fd < 0)
		fd = open(file->name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, file->mode);
	else if (linkat(AT_FDCWD, handle, AT_FDCWD, file->name, AT_SYMLINK_FOLLOW))
		fd = -1;
	file->is_named = fd >= 0;
	if (!file->is_named)
		pthread_sigmask(SIG_SETMASK, &file->signals, NULL);
	return fd;
}

/* Keeps errno. Returns 0 if @is_committed; otherwise removes the file and returns -1. */
static int atomic_file__end(struct atomic_file *file, bool is_committed)
{
	int cause = errno;

	if (file->stream)
		fclose(file->stream);
	if (file->is_named && !is_committed)
		unlink(file->name);
	if (file->is_named)
		pthread_sigmask(SIG_SETMASK, &file->signals, NULL);
	free(file->name);
	free(file->target);
	errno = cause;
	return is_committed ? 0 : -1;
}

/* Only root may give a file away, but others may choose among their groups. */
static void inherit_access(int fd, const struct stat *old)
{
	bool has_group = !fchown(fd, old->st_uid, old->st_gid) || !fchown(fd, -1, old->st_gid);
	mode_t mode = old->st_mode & ACCESSPERMS;

	/* Another group gets no more than everybody had. */
	fchmod(fd, has_group ? mode : mode & (~S_IRWXG | mode << 3));
}

/* Creates the file in @folder, without a name if the file system allows that. */
static int atomic_file__create(struct atomic_file *file, const char *folder)
{
	int fd = -1;

	if (!file->name)
		file->name = xasprintf("%s/.perfdelta-%d-%" PRIx64, folder, getpid(),
				       clock__nanoseconds());
	if (!access(OWN_FILES, X_OK))
		fd = open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, file->mode);
	return fd < 0 ? atomic_file__take_name(file, -1) : fd;
}

int atomic_file__open(struct atomic_file *file, const char *target, enum atomic_file_kind kind)
{
	AUTO_FREE char *folder = path__folder(target);
	struct stat old;
	bool exists = !lstat(target, &old);

	if (exists && kind == ATOMIC_FILE_NEW) {
		errno = EEXIST;
		return -1;
	}
	*file = (struct atomic_file){ .target = xstrdup(target), .mode = DEFFILEMODE };
	if (kind == ATOMIC_FILE_NEW)
		file->name = xstrdup(target);

	int fd = atomic_file__create(file, folder);

	if (fd < 0)
		return atomic_file__end(file, false);
	if (exists)
		inherit_access(fd, &old);
	file->stream = allocated(fdopen(fd, "w"));
	return 0;
}

int atomic_file__commit(struct atomic_file *file)
{
	if (fflush(file->stream) || ferror(file->stream) ||
	    (!file->is_named && atomic_file__take_name(file, fileno(file->stream)) < 0))
		return atomic_file__end(file, false);
	return atomic_file__end(file,
				!fclose(steal(file->stream)) && !rename(file->name, file->target));
}

void atomic_file__abandon(struct atomic_file *file)
{
	atomic_file__end(file, false);
}

const char *temporary_folder(void)
{
	const char *folder = getenv("TMPDIR");

	return folder && *folder ? folder : P_tmpdir;
}

int open_temporary_file(void)
{
	struct atomic_file file = { .mode = S_IRUSR | S_IWUSR };
	int fd = atomic_file__create(&file, temporary_folder());

	atomic_file__abandon(&file);
	return fd;
}
