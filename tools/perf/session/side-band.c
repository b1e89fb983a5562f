// SPDX-License-Identifier: GPL-2.0
#include "session/side-band.h"

#include <sys/sysmacros.h>

/* The recording's values, which need not be those of the machine that reads it. */
enum { MMAP_PROT_EXEC = 0x4, MMAP_HUGETLB = 0x40000, MISC_MMAP_BUILD_ID = 1 << 14 };

static void decode_comm(struct side_band *event, struct cursor *c)
{
	event->type = SIDE_BAND_COMM;
	event->pid = (int32_t)cursor__u32(c);
	event->tid = (int32_t)cursor__u32(c);
	event->name = cursor__string(c);
}

static void decode_fork(struct side_band *event, struct cursor *c, const struct record *record)
{
	event->type = SIDE_BAND_FORK;
	event->pid = (int32_t)cursor__u32(c);
	event->fork.ppid = (int32_t)cursor__u32(c);
	event->tid = (int32_t)cursor__u32(c);
	event->fork.ptid = (int32_t)cursor__u32(c);
	/* perf sets this on the forks that it makes up for processes that were already running. */
	event->fork.inherits_maps = !(record->misc & PERF_RECORD_MISC_FORK_EXEC);
}

static void decode_file_identity(struct mmap_event *mmap, struct cursor *c, bool by_build_id)
{
	if (by_build_id) {
		const uint8_t *field = cursor__bytes(c, 4 + BUILD_ID_SIZE);

		if (field)
			mmap->build_id = build_id__from(field + 4, field[0]);
		return;
	}

	uint32_t device_major = cursor__u32(c), device_minor = cursor__u32(c);

	mmap->device = makedev(device_major, device_minor);
	mmap->inode = cursor__u64(c);
	mmap->generation = cursor__u64(c);
}

static void decode_mmap(struct side_band *event, struct cursor *c, const struct record *record)
{
	struct mmap_event *mmap = &event->mmap;

	event->type = SIDE_BAND_MMAP;
	event->pid = (int32_t)cursor__u32(c);
	event->tid = (int32_t)cursor__u32(c);
	*mmap = (struct mmap_event){ .executable = !(record->misc & PERF_RECORD_MISC_MMAP_DATA) };
	mmap->start = cursor__u64(c);
	mmap->size = cursor__u64(c);
	mmap->pgoff = cursor__u64(c);
	if (record->type == PERF_RECORD_MMAP2) {
		decode_file_identity(mmap, c, record->misc & MISC_MMAP_BUILD_ID);
		mmap->executable = cursor__u32(c) & MMAP_PROT_EXEC;
		mmap->huge = cursor__u32(c) & MMAP_HUGETLB;
	}
	event->name = cursor__string(c);
}

static void decode_ksymbol(struct side_band *event, struct cursor *c)
{
	event->type = SIDE_BAND_KSYMBOL;
	event->ksymbol.start = cursor__u64(c);
	event->ksymbol.size = cursor__u32(c);
	cursor__u16(c); /* BPF, or out-of-line code. */
	event->ksymbol.removed = cursor__u16(c) & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER;
	event->name = cursor__string(c);
}

int side_band__decode(struct side_band *event, const struct record *record,
		      const struct evlist *evlist, struct error *err)
{
	struct cursor c = record__cursor(record);

	*event = (struct side_band){ .cpumode = record__cpumode(record), .name = "" };
	switch (record->type) {
	case PERF_RECORD_COMM:
		decode_comm(event, &c);
		event->is_exec = record->misc & PERF_RECORD_MISC_COMM_EXEC;
		break;
	case PERF_RECORD_EXIT:
		decode_fork(event, &c, record);
		event->type = SIDE_BAND_EXIT;
		break;
	case PERF_RECORD_FORK:
		decode_fork(event, &c, record);
		break;
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		decode_mmap(event, &c, record);
		break;
	case PERF_RECORD_KSYMBOL:
		decode_ksymbol(event, &c);
		break;
	default:
		return 0;
	}
	event->time = evlist__record_time(evlist, record);
	return c.overrun ? record__too_short(record, err) : 1;
}
