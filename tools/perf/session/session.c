// SPDX-License-Identifier: GPL-2.0
#include "session/session.h"

#include <inttypes.h>

#include "session/directory.h"
#include "session/dump.h"
#include "session/read-header.h"
#include "session/scan-ahead.h"

enum {
	/* A file whose rounds are longer than this, or that has none, is cheaper to read twice. */
	MAX_WAITING_BYTES = 6 << 20,
	/* Shorter rounds of a file are joined, so that threads have enough to share. */
	MIN_ROUND_BYTES = 1 << 20,
	/* perf, its forks and simpleperf number their records below this. */
	PLAUSIBLE_TYPES = 1 << 16,
};

struct session {
	struct session_opts opts;
	char *path; /* As it was given. */
	struct perf_header header;
	struct window origin; /* The file with the header, if it can be read again. */
	struct strlist parts;
	struct reader reader;
	struct sample_decoder decoder;
	struct order order;
	uint64_t nr_records;
	bool side_band_done; /* All of it has been passed on, so samples need not wait. */
	uint64_t nr_implausible;
	struct session_gaps gaps;
};

static int session__open(struct session *session, struct window *input, struct error *err)
{
	int failure = S_ISDIR(input->stat.st_mode) ? directory__open_header(input, err) : 0;

	failure = failure ?: perf_header__read(&session->header, input, err);
	if (!failure && window__is_seekable(input))
		failure = window__clone(&session->origin, input, err);
	if (failure)
		return failure;
	if (session->header.directory)
		directory__list_parts(input->path, &session->parts);
	return reader__init(&session->reader, input, &session->header, &session->parts, err);
}

struct session *session__new(struct window *input, const struct session_opts *opts,
			     struct error *err)
{
	SCOPED(session) session = xcalloc(1, sizeof(*session));

	session->path = xstrdup(input->path);

	int failure = session__open(session, input, err);

	window__exit(input);
	session->opts = *opts;
	session->order.tool = opts->tool;
	for (int kind = 0; kind < NR_EVSEL_KINDS; kind++)
		session->decoder.wanted_parts[kind] = opts->parts;
	return failure ? NULL : steal(session);
}

void session__delete(struct session *session)
{
	if (!session)
		return;
	order__exit(&session->order);
	losses__exit(&session->gaps.losses);
	throttles__exit(&session->gaps.throttles);
	cadence__exit(&session->gaps.cadence);
	sample_decoder__exit(&session->decoder);
	reader__exit(&session->reader);
	strlist__exit(&session->parts);
	window__exit(&session->origin);
	perf_header__exit(&session->header);
	free(session->path);
	free(session);
}

const struct perf_header *session__header(const struct session *session)
{
	return &session->header;
}

const struct session_gaps *session__gaps(const struct session *session)
{
	return &session->gaps;
}

const struct counters *session__counters(const struct session *session)
{
	return &session->decoder.counters;
}

uint64_t session__bytes_done(const struct session *session)
{
	return reader__bytes_done(&session->reader);
}

bool session__is_live(const struct session *session)
{
	return !session->origin.path;
}

bool session__wait(const struct session *session, int milliseconds)
{
	const struct reader *reader = &session->reader;

	return reader->unpacking || window__available(&reader->window) ||
	       window__wait(&reader->window, milliseconds);
}

void session__flush(struct session *session)
{
	order__flush(&session->order);
}

static int session__check_growth(const struct session *session, struct error *err)
{
	size_t memory = order__waiting_bytes(&session->order) + session->decoder.held.bytes;

	return reader__check_growth(&session->reader, session->nr_records, memory, 1, err);
}

/* Whether to read the rest of the side band now. A directory has no rounds to go by. */
static bool session__should_scan_ahead(const struct session *session)
{
	if (session->side_band_done || session->opts.in_order || session__is_live(session) ||
	    !evlist__is_timed(&session->header.evlist))
		return false;
	if (session->header.directory)
		return !session->nr_records;
	return samples__bytes(&session->order.this_round) > MAX_WAITING_BYTES;
}

static int session__scan_ahead(struct session *session, struct error *err)
{
	struct scan_ahead scan = { &session->header, &session->origin, &session->parts,
				   session->nr_records, session->opts.nr_threads };

	session->side_band_done = true;

	int failure = scan_ahead__run(&scan, &session->order, err);

	if (!failure)
		order__finish(&session->order);
	return failure;
}

static int session__add_side_band(struct session *session, const struct record *record,
				  struct error *err)
{
	const struct evlist *evlist = &session->header.evlist;
	struct side_band event;
	int status = session->side_band_done ? 0 : side_band__decode(&event, record, evlist, err);

	if (status <= 0)
		return status;
	if (!evlist__is_timed(evlist))
		order__flush(&session->order);
	order__add_side_band(&session->order, &event);
	return 0;
}

static void session__pause_tool(const struct session *session)
{
	const struct perf_tool *tool = session->opts.tool;

	if (tool->pause)
		tool->pause(tool->context);
}

static void session__add_switch(struct session *session, const struct record *record)
{
	const struct perf_tool *tool = session->opts.tool;
	struct context_switch event;

	if (!tool->context_switch ||
	    !context_switch__decode(&event, record, &session->header.evlist))
		return;
	if (!session->header.evlist.has_switches) {
		session__pause_tool(session);
		session->header.evlist.has_switches = true;
	}
	tool->context_switch(tool->context, &event);
}

/* Shows the cadence the samples of this round from the one at @first on. */
static void session__note_samples(struct session *session, size_t first)
{
	const struct samples *samples = &session->order.this_round;

	if (first < samples->len)
		cadence__add(&session->gaps.cadence, samples->items + first, samples->len - first);
}

static int session__add_sample(struct session *session, const struct record *record,
			       struct error *err)
{
	struct samples *samples = &session->order.this_round;
	size_t first = samples->len;
	int failure = sample_decoder__decode(&session->decoder, &session->header.evlist, record,
					     samples, err);

	session__note_samples(session, first);
	return failure;
}

static int session__release_held(struct session *session, struct error *err)
{
	struct samples *samples = &session->order.this_round;
	size_t first = samples->len;
	int failure = sample_decoder__release(&session->decoder, &session->header.evlist,
					      session->path, samples, err);

	session__note_samples(session, first);
	return failure;
}

/* Whether to read on before any samples are passed on, although some could be. */
static bool session__should_gather(const struct session *session)
{
	const struct order *order = &session->order;

	return !session->opts.in_order && !session__is_live(session) &&
	       samples__bytes(&order->this_round) + order->side_band_bytes < MIN_ROUND_BYTES;
}

static int session__end_round(struct session *session, struct error *err)
{
	int failure = session__release_held(session, err);

	/* One file's rounds say nothing of the files beside it. */
	if (!session->header.directory && !session__should_gather(session))
		order__end_round(&session->order);
	return failure;
}

static int session__add_record(struct session *session, const struct record *record,
			       struct error *err)
{
	const struct evlist *evlist = &session->header.evlist;
	struct session_gaps *gaps = &session->gaps;

	if (record->type == PERF_RECORD_SAMPLE)
		return session__add_sample(session, record, err);
	if (record->type < RECORD_FIRST_USER_TYPE)
		losses__add(&gaps->losses, evlist, record);

	switch (record->type) {
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		throttles__add(&gaps->throttles, evlist, record, &gaps->cadence);
		return 0;
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		session__add_switch(session, record);
		return 0;
	case PERF_RECORD_READ:
		counters__add_record(&session->decoder.counters, evlist, record);
		return 0;
	case RECORD_CALLCHAIN_DEFERRED:
		return sample_decoder__decode_late_chain(&session->decoder, evlist, record,
							 &session->order.this_round, err);
	case RECORD_FINISHED_ROUND:
		return session__end_round(session, err);
	default:
		session->nr_implausible += record->type >= PLAUSIBLE_TYPES;
		if (record->type < RECORD_FIRST_USER_TYPE)
			return session__add_side_band(session, record, err);
		session__pause_tool(session);
		return perf_header__add_record(&session->header, record, err);
	}
}

/* Takes the samples that are in view, and then one record of any kind. */
static int session__read_records(struct session *session, struct error *err)
{
	const struct evlist *evlist = &session->header.evlist;
	struct samples *samples = &session->order.this_round;
	const struct perf_tool *tool = session->opts.tool;
	struct record record;

	if (!session->opts.dump && !tool->record) {
		struct cursor view = reader__view(&session->reader);
		size_t first = samples->len;

		session->nr_records +=
			sample_decoder__decode_run(&session->decoder, evlist, &view, samples);
		session__note_samples(session, first);
		reader__consume(&session->reader, view.pos);
		/* Reading on may block, which the caller must be able to foresee. */
		if (view.pos && view.pos == view.size)
			return 1;
	}

	int status = reader__next(&session->reader, &record, err);

	if (status <= 0)
		return status ?: session__release_held(session, err);
	session->nr_records++;
	if (session->opts.dump)
		record__dump(&record, evlist, session->opts.dump);
	if (tool->record)
		tool->record(tool->context, &record);
	return session__add_record(session, &record, err) ?: 1;
}

int session__step(struct session *session, struct error *err)
{
	const struct evlist *evlist = &session->header.evlist;

	/* Sorting would move samples past a side band that is known only by its position in the
	 * file. */
	session->order.sorts_samples = session->opts.in_order && evlist__is_timed(evlist);
	if (evlist->has_switches)
		session->decoder.wanted_parts[EVSEL_SWITCH] |= session->opts.switch_parts;

	int status = session__should_scan_ahead(session) ? session__scan_ahead(session, err) : 0;

	status = status ?: session__read_records(session, err);
	if (!status && !evlist->evsels.len)
		return error__at(err, -EBADMSG, session->reader.window.path,
				 window__offset(&session->reader.window),
				 "the recording ends before any event is described");
	if (status > 0 && session__check_growth(session, err))
		return -EFBIG;
	if (!status)
		order__finish(&session->order);
	if (status > 0 && (session->side_band_done || !evlist__is_timed(evlist)) &&
	    !session__should_gather(session))
		order__flush(&session->order);
	return status;
}

struct time_range {
	uint64_t first, last;
};

static void ignore_side_band(void *context, const struct side_band *event)
{
}

static void time_range__widen(void *context, struct samples *samples)
{
	struct time_range *range = context;

	vector__for_each(samples, sample) {
		if (sample->time >= FAKE_TIME)
			continue;
		range->first = min(range->first, sample->time);
		range->last = max(range->last, sample->time);
	}
}

int session__sample_times(struct session *session, uint64_t *first, uint64_t *last,
			  struct error *err)
{
	*first = session->header.env.first_sample_time;
	*last = session->header.env.last_sample_time;
	if (*last && *first <= *last && *last < FAKE_TIME)
		return 0;

	struct time_range range = { .first = UINT64_MAX };
	struct perf_tool tool = { ignore_side_band, time_range__widen, .context = &range };
	CLEANUP(window__exit) struct window window = { 0 };
	int status = window__clone(&window, &session->origin, err);
	SCOPED(session) scout =
		status ? NULL : session__new(&window, &(struct session_opts){ .tool = &tool }, err);

	if (!scout)
		return -EIO;
	scout->side_band_done = true;
	do
		status = session__step(scout, err);
	while (status > 0);
	*first = min(range.first, range.last);
	*last = range.last;
	return status;
}

bool session__is_complete(const struct session *session)
{
	const struct perf_header *header = &session->header;

	return !header->unfinished && !header->cut_short && !session->reader.cut_path &&
	       (!header->directory || session->parts.len);
}

uint64_t session__nr_lost(const struct session *session)
{
	return losses__total(&session->gaps.losses, &session->header.evlist);
}

void session__add_warnings(const struct session *session, uint64_t nr_samples,
			   struct strlist *warnings)
{
	const struct reader *reader = &session->reader;
	const char *path = session->origin.path ?: reader->window.path;
	uint64_t lost = session__nr_lost(session);

	if (session->header.unfinished)
		strlist__printf(
			warnings,
			"%s: the recording was never finished (its data size is 0); using what it "
			"holds. Let perf record exit, or stop it with Ctrl-C",
			path);
	else if (reader->cut_path)
		strlist__printf(warnings,
				"%s: the recording is cut short at offset 0x%" PRIx64
				"; using what it holds. Copy it again, or record again",
				reader->cut_path, reader->cut_offset);
	else if (session->header.cut_short)
		strlist__printf(
			warnings,
			"%s: the recording is cut short after its samples, so event names and "
			"build-ids may be missing. Copy it again, or record again",
			path);
	if (session->header.directory && !session->parts.len)
		strlist__printf(
			warnings,
			"%s: perf record --threads put the samples in files called data.N, and "
			"there are none beside it. Give the whole directory",
			path);
	if (session->header.bad_tracing && session->header.evlist.sample_types & PERF_SAMPLE_RAW)
		strlist__printf(
			warnings,
			"%s: its tracepoint formats are damaged, so it has no fields. Record again",
			path);
	if (session->decoder.nr_unknown)
		strlist__printf(warnings,
				"%s: %" PRIu64
				" samples belong to no event of the recording and are "
				"left out. It may be damaged: record again",
				path, session->decoder.nr_unknown);
	if (session->nr_implausible)
		strlist__printf(warnings,
				"%s: %" PRIu64 " records are of types that no perf writes and are "
				"skipped. It may be damaged: record again",
				path, session->nr_implausible);
	if (lost)
		strlist__printf(warnings,
				"%s: %" PRIu64 " samples (%.2f%%) were lost while recording. "
				"Record with a larger buffer (-m) or a lower frequency (-F)",
				session->path, lost, 100.0 * lost / ((double)lost + nr_samples));
}
