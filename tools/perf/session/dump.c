// SPDX-License-Identifier: GPL-2.0
#include "session/dump.h"

#include <inttypes.h>

#include "lib/text.h"
#include "session/sample.h"
#include "session/side-band.h"

static void dump_sample(const struct record *record, const struct evlist *evlist, FILE *out)
{
	const struct evsel *evsel =
		evlist->evsels.len ? evlist__sample_evsel(evlist, record) : NULL;
	struct sample sample;

	if (!evsel || !sample__decode(&sample, evsel, record))
		return;
	fprintf(out, " time %" PRIu64 " %d/%d cpu %d event %u ip 0x%" PRIx64 " period %" PRIu64,
		sample.time, sample.pid, sample.tid, sample.cpu, sample.evsel, sample.ip,
		sample.period);
}

static void dump_side_band(const struct side_band *event, FILE *out)
{
	fprintf(out, " time %" PRIu64 " %d/%d ", event->time, event->pid, event->tid);
	if (event->type == SIDE_BAND_FORK || event->type == SIDE_BAND_EXIT)
		fprintf(out, "from %d/%d", event->fork.ppid, event->fork.ptid);
	else if (event->type == SIDE_BAND_MMAP)
		fprintf(out, "0x%" PRIx64 "+0x%" PRIx64 " @ 0x%" PRIx64 " ", event->mmap.start,
			event->mmap.size, event->mmap.pgoff);
	else if (event->type == SIDE_BAND_KSYMBOL)
		fprintf(out, "0x%" PRIx64 "+0x%" PRIx64 " ", event->ksymbol.start,
			event->ksymbol.size);
	text__fputs(event->name, out);
}

void record__dump(const struct record *record, const struct evlist *evlist, FILE *out)
{
	struct side_band event;
	struct error ignored; /* The session meets the same fault next, and reports it. */

	fprintf(out, "0x%" PRIx64 " [0x%x]: PERF_RECORD_%s", record->offset, record->size,
		record__name(record));
	if (record->type == PERF_RECORD_SAMPLE)
		dump_sample(record, evlist, out);
	else if (side_band__decode(&event, record, evlist, &ignored) > 0)
		dump_side_band(&event, out);
	fputc('\n', out);
}
