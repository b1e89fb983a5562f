// SPDX-License-Identifier: GPL-2.0
#include "symbol/find/trust.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <zlib.h>

#include "lib/same-file.h"
#include "symbol/find/host.h"

int trust__by_build_id(const struct elf_image *image, const struct build_id *wanted,
		       struct error *err)
{
	char found[BUILD_ID_TEXT_SIZE] = "none", recorded[BUILD_ID_TEXT_SIZE];

	if (build_id__equal(&image->build_id, wanted))
		return 0;
	if (image->build_id.size)
		build_id__format(&image->build_id, found);
	return error__set(err, -ESTALE, "%s has build-id %s, but %s was recorded", image->path,
			  found, build_id__format(wanted, recorded));
}

/* A file system hands a freed inode out again at once, but under a new generation. */
static bool is_other_inode(const struct elf_image *image, const struct object *object)
{
	union {
		long room; /* The ioctl is declared with a long, and FUSE may write that much. */
		uint32_t value;
	} generation = { 0 };

	if (object->inode != image->id.inode)
		return true;
	return object->generation && !ioctl(image->fd, FS_IOC_GETVERSION, &generation) &&
	       generation.value && generation.value != object->generation;
}

int trust__by_status(const struct elf_image *image, const struct object *object,
		     const struct perf_env *env, struct error *err)
{
	uint64_t written = nanoseconds(&env->written);
	const char *change = NULL;

	if (!same_file(image->path, object->path))
		return 0;
	if (written && image->id.modified > written)
		change = "was modified after the recording";
	else if (object->inode && is_other_inode(image, object))
		change = "has another inode than in the recording";
	if (!change)
		return 0;
	return error__set(err, -ESTALE, "%s %s, and the recording has no build-id to check it by",
			  image->path, change);
}

/*
 * perf record reads the header's build-ids when it ends, from whatever is at each path by then. (An
 * MMAP2 record has either an inode or a build-id, so an object with both has the header's.) Another
 * inode alone proves nothing: the same build may have been installed again.
 */
int trust__recorded_build_id(const struct object *object, const struct perf_env *env,
			     struct error *err)
{
	uint64_t written = nanoseconds(&env->written);
	struct file_id file;

	if (!object->build_id.size || !object->inode || !host__made(env) ||
	    file_id__read(&file, object->path, err) || file.inode == object->inode)
		return 0;
	if (file.modified > written ||
	    written - file.modified >= env->last_sample_time - env->first_sample_time)
		return 0;
	return error__set(
		err, -ETXTBSY,
		"%s was replaced during the recording, so perf noted the new file's build-id",
		object->path);
}

static uint32_t file_crc(int fd)
{
	uint8_t piece[64 << 10];
	uint32_t crc = 0;
	ssize_t size;

	for (off_t at = 0; (size = pread(fd, piece, sizeof(piece), at)) > 0; at += size)
		crc = crc32(crc, piece, size);
	return crc;
}

bool trust__debug_link(const struct elf_image *debug, const struct elf_image *code, uint32_t crc)
{
	if (debug->build_id.size && code->build_id.size)
		return build_id__equal(&debug->build_id, &code->build_id);
	return file_crc(debug->fd) == crc;
}
