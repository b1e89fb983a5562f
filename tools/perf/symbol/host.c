// SPDX-License-Identifier: GPL-2.0
#include "symbol/host.h"

#include <link.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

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
	return elf_image__from_memory(
		"[vdso]", header, header->e_shoff + (size_t)header->e_shnum * header->e_shentsize);
}
