// SPDX-License-Identifier: GPL-2.0
#include "session/scan-ahead.h"

#include "lib/parallel.h"

struct file_scan {
	const struct scan_ahead *scan;
	struct order found; /* Only a place to keep the side band. */
	int failure;
	struct error err;
};

/* Steps over the whole samples that are in view, and returns their number. */
static size_t reader__skip_samples(struct reader *reader)
{
	struct cursor view = reader__view(reader);
	size_t count = 0;

	for (struct record record; cursor__left(&view) >= RECORD_HEADER_SIZE; count++) {
		record__set_header(&record, view.data + view.pos, view.swap);
		if (record.type != PERF_RECORD_SAMPLE || record.size < RECORD_HEADER_SIZE ||
		    record.size > cursor__left(&view))
			break;
		view.pos += record.size;
	}
	reader__consume(reader, view.pos);
	return count;
}

static int file_scan__read(struct file_scan *file, struct reader *reader, uint64_t nr_skipped)
{
	const struct scan_ahead *scan = file->scan;
	struct record record;
	int status;

	for (uint64_t i = 0; (status = reader__next(reader, &record, &file->err)) > 0; i++) {
		struct side_band event;

		if (reader__check_growth(reader, i, file->found.side_band_bytes,
					 scan->parts->len + 1, &file->err))
			return -EFBIG;
		if (record.type == PERF_RECORD_SAMPLE)
			i += reader__skip_samples(reader);
		if (i < nr_skipped || record.type == PERF_RECORD_SAMPLE)
			continue;
		status = side_band__decode(&event, &record, &scan->header->evlist, &file->err);
		if (status < 0)
			break;
		if (status)
			order__add_side_band(&file->found, &event);
	}
	return status;
}

/* File 0 is the one with the header. */
static void file_scan__run(size_t index, void *files)
{
	struct file_scan *file = (struct file_scan *)files + index;
	const struct scan_ahead *scan = file->scan;
	struct strlist part = { 0 };
	CLEANUP(window__exit) struct window window = { 0 };
	CLEANUP(reader__exit) struct reader reader = { 0 };
	int failure = window__clone(&window, scan->origin, &file->err);

	failure = failure ?: reader__init(&reader, &window, scan->header, &part, &file->err);
	if (index) {
		part = (struct strlist){ scan->parts->items + index - 1, .len = 1 };
		reader.end = 0;
	}
	file->failure = failure ?: file_scan__read(file, &reader, index ? 0 : scan->nr_skipped);
}

int scan_ahead__run(const struct scan_ahead *scan, struct order *order, struct error *err)
{
	size_t nr_files = scan->parts->len + 1;
	AUTO_FREE struct file_scan *files = xcalloc(nr_files, sizeof(*files));
	int failure = 0;

	for (size_t i = 0; i < nr_files; i++)
		files[i].scan = scan;
	parallel_for(nr_files, scan->nr_threads ?: 1, file_scan__run, files);
	for (struct file_scan *file = files; file < files + nr_files; file++) {
		vector__for_each(&file->found.side_band, waiting)
			order__add_side_band(order, &waiting->event);
		order__exit(&file->found);
		if (file->failure && !failure) {
			failure = file->failure;
			*err = file->err;
		}
	}
	return failure;
}
