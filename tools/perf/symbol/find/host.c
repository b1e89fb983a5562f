// SPDX-License-Identifier: GPL-2.0
#include "symbol/find/host.h"

#include <link.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

#include "lib/cursor.h"

static const uint8_t *note_field(struct cursor *notes, uint32_t size)
{
	return cursor__array(notes, ((uint64_t)size + 3) / 4, 4);
}

/* The kernel gives its notes without an ELF file around them, which libelf would need. */
static struct build_id build_id__from_notes(const void *notes, size_t size)
{
	struct cursor c = { .data = notes, .size = size };

	while (cursor__left(&c)) {
		uint32_t owner_size = cursor__u32(&c);
		uint32_t value_size = cursor__u32(&c);
		uint32_t type = cursor__u32(&c);
		const uint8_t *owner = note_field(&c, owner_size);
		const uint8_t *value = note_field(&c, value_size);

		if (owner && value && type == NT_GNU_BUILD_ID &&
		    owner_size == sizeof(ELF_NOTE_GNU) && !memcmp(owner, ELF_NOTE_GNU, owner_size))
			return build_id__from(value, value_size);
	}
	return (struct build_id){ 0 };
}

static struct build_id read_build_id(const char *path)
{
	FILE *file = fopen(path, "re");
	char notes[4096];
	size_t size = 0;

	if (file) {
		size = fread(notes, 1, sizeof(notes), file);
		fclose(file);
	}
	return build_id__from_notes(notes, size);
}

struct build_id host__kernel_build_id(void)
{
	return read_build_id("/sys/kernel/notes");
}

struct build_id host__module_build_id(const char *name)
{
	AUTO_FREE char *path = xasprintf("/sys/module/%s/notes/.note.gnu.build-id", name);

	return strchr(name, '/') ? (struct build_id){ 0 } : read_build_id(path);
}

bool host__made(const struct perf_env *env)
{
	struct utsname host;

	return env->hostname && env->os_release && !uname(&host) &&
	       !strcmp(env->hostname, host.nodename) && !strcmp(env->os_release, host.release);
}

bool host__was_up_at(const struct timespec *time)
{
	struct timespec now, uptime;

	clock_gettime(CLOCK_REALTIME, &now);
	clock_gettime(CLOCK_BOOTTIME, &uptime);
	return time->tv_sec > now.tv_sec - uptime.tv_sec;
}

struct elf_image *host__vdso(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);

	if (!header)
		return NULL;

	/* The section headers come last. */
	size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;

	return elf_image__from_memory("[vdso]", memcpy(xcalloc(1, size), header, size), size);
}
