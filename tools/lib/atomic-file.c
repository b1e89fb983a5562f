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

/* Only through here can a file without a name be given one. */
#define OWN_FILES "/proc/self/fd"

/* Makes a file of that name, or gives it to @fd unless that is -1. Returns the file, or -1. */
static int draft__take_name(struct draft *draft, int fd)
{
	AUTO_FREE char *handle = xasprintf(OWN_FILES "/%d", fd);
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &draft->signals);
	if (fd < 0)
		fd = open(draft->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
	else if (linkat(AT_FDCWD, handle, AT_FDCWD, draft->name, AT_SYMLINK_FOLLOW))
		fd = -1;
	draft->is_named = fd >= 0;
	if (!draft->is_named)
		pthread_sigmask(SIG_SETMASK, &draft->signals, NULL);
	return fd;
}

/* Keeps errno. Returns 0 if it @is_placed, and otherwise -1. */
static int draft__end(struct draft *draft, bool is_placed)
{
	int cause = errno;

	if (draft->stream)
		fclose(draft->stream);
	if (draft->is_named && !is_placed)
		unlink(draft->name);
	if (draft->is_named)
		pthread_sigmask(SIG_SETMASK, &draft->signals, NULL);
	free(draft->name);
	free(draft->target);
	errno = cause;
	return is_placed ? 0 : -1;
}

/* Only root may give a file away, but others may choose among their groups. */
static void inherit_access(int fd, const struct stat *old)
{
	bool has_group = !fchown(fd, old->st_uid, old->st_gid) || !fchown(fd, -1, old->st_gid);
	mode_t mode = old->st_mode & ACCESSPERMS;

	/* Another group gets no more than everybody had. */
	fchmod(fd, has_group ? mode : mode & (~S_IRWXG | mode << 3));
}

int draft__open(struct draft *draft, const char *target, enum draft_kind kind)
{
	AUTO_FREE char *folder = path__folder(target);
	struct stat old;
	bool exists = !lstat(target, &old);
	int fd = -1;

	if (exists && kind == DRAFT_NEW) {
		errno = EEXIST;
		return -1;
	}
	*draft = (struct draft){ .target = xstrdup(target) };
	draft->name = kind == DRAFT_NEW ? xstrdup(target) :
					  xasprintf("%s/.perfdelta-%d-%" PRIx64, folder, getpid(),
						    clock__nanoseconds());
	if (!access(OWN_FILES, X_OK))
		fd = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, DEFFILEMODE);
	if (fd < 0)
		fd = draft__take_name(draft, -1);
	if (fd < 0)
		return draft__end(draft, false);
	if (exists)
		inherit_access(fd, &old);
	draft->stream = allocated(fdopen(fd, "w"));
	return 0;
}

int draft__commit(struct draft *draft)
{
	if (fflush(draft->stream) || ferror(draft->stream) ||
	    (!draft->is_named && draft__take_name(draft, fileno(draft->stream)) < 0))
		return draft__end(draft, false);
	return draft__end(draft,
			  !fclose(steal(draft->stream)) && !rename(draft->name, draft->target));
}

void draft__abandon(struct draft *draft)
{
	draft__end(draft, false);
}
