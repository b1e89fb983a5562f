// SPDX-License-Identifier: GPL-2.0
#include "symbol/find/host.h"

#include <link.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/cursor.h"
#include "lib/lines.h"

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

/* In nanoseconds since 1970, or UINT64_MAX if there is no such process. */
static uint64_t process_start_date(int32_t pid)
{
	enum { FIELDS_FROM_NAME_TO_START = 20 };
	AUTO_FREE char *path = xasprintf("/proc/%d/stat", pid);
	CLEANUP(lines__exit) struct lines lines = { 0 };
	struct timespec now, uptime;
	struct error ignored;
	const char *line = lines__open(&lines, path, &ignored) ? NULL : lines__next(&lines);
	const char *field = line ? strrchr(line, ')') : NULL;

	for (int i = 0; field && i < FIELDS_FROM_NAME_TO_START; i++)
		field = strchr(field + 1, ' ');
	if (!field)
		return UINT64_MAX;
	clock_gettime(CLOCK_REALTIME, &now);
	clock_gettime(CLOCK_BOOTTIME, &uptime);
	return nanoseconds(&now) - nanoseconds(&uptime) +
	       strtoull(field, NULL, 10) * (1000000000 / sysconf(_SC_CLK_TCK));
}

bool host__still_runs(struct live_process *live, const struct object *object,
		      const struct perf_env *env)
{
	int32_t pid = object->process.pid;
	AUTO_FREE char *path = xasprintf("/proc/%d/status", pid);
	CLEANUP(lines__exit) struct lines lines = { 0 };
	uint64_t latest_start = nanoseconds(&env->written) ?: UINT64_MAX;
	struct error ignored;

	if (object->process.ended || !host__made(env) || process_start_date(pid) >= latest_start ||
	    lines__open(&lines, path, &ignored))
		return false;
	*live = (struct live_process){ .inner_pid = pid };
	for (const char *line; (line = lines__next(&lines));) {
		const char *last_field = strrchr(line, '\t');

		if (last_field && starts_with(line, "NSpid:"))
			live->inner_pid = (int32_t)strtol(last_field, NULL, 10);
		else if (last_field && starts_with(line, "Uid:"))
			live->owner = strtoul(last_field, NULL, 10);
	}
	return true;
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
