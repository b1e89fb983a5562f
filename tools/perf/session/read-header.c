// SPDX-License-Identifier: GPL-2.0
#include "session/read-header.h"

#include <fcntl.h>
#include <inttypes.h>

#include "session/features.h"
#include "session/trace/tracing.h"

enum {
	PIPE_HEADER_SIZE = 16,
	OLDEST_HEADER_SIZE = 72, /* Before there were features. */
	FILE_HEADER_SIZE = 104,
	SECTION_SIZE = 16,
};

struct file_section {
	uint64_t offset, size;
};

static struct file_section file_section__parse(struct cursor *c)
{
	uint64_t offset = cursor__u64(c);

	return (struct file_section){ .offset = offset, .size = cursor__u64(c) };
}

/* The caller frees @c->data. -ENODATA, with @err untouched, if the file ends before it does. */
static int file_section__read(struct file_section section, struct window *window, bool swap,
			      struct cursor *c, struct error *err)
{
	uint8_t *bytes = NULL;
	int failure = window__seek(window, section.offset, err);

	if (!failure)
		failure = window__take(window, section.size, &bytes, err);
	*c = (struct cursor){ .data = bytes, .size = failure ? 0 : section.size, .swap = swap };
	return failure;
}

static void file_section__free(struct cursor *c)
{
	free((void *)c->data);
}

bool is_perf_magic(const uint8_t *bytes, size_t size)
{
	static const char magics[][PERF_MAGIC_SIZE + 1] = { "PERFILE2", "2ELIFREP", "PERFFILE" };

	for (size_t i = 0; size >= PERF_MAGIC_SIZE && i < ARRAY_SIZE(magics); i++)
		if (!memcmp(bytes, magics[i], PERF_MAGIC_SIZE))
			return true;
	return false;
}

/* An entry of the attr section is an attr, and then the section that holds its ids. */
static int perf_header__read_event(struct perf_header *header, struct window *window,
				   struct cursor entry, uint64_t offset, uint64_t *id_bytes,
				   struct error *err)
{
	CLEANUP(file_section__free) struct cursor ids = { 0 };
	struct event_attr attr;

	event_attr__parse(&attr, cursor__slice(&entry, entry.size - SECTION_SIZE));

	struct file_section section = file_section__parse(&entry);
	int failure = file_section__read(section, window, header->swap, &ids, err);

	/* Lists that overlap could make us read a small file over and over. */
	*id_bytes += ids.size;
	if (failure == -ENODATA || *id_bytes > (uint64_t)window->stat.st_size)
		return error__at(err, -EBADMSG, window->path, offset,
				 "the event's ids lie beyond the end of the file");
	return failure ?: evlist__add(&header->evlist, &attr, ids, window->path, offset, err);
}

static int perf_header__read_events(struct perf_header *header, struct window *window,
				    struct file_section section, uint64_t entry_size,
				    struct error *err)
{
	CLEANUP(file_section__free) struct cursor c = { 0 };
	uint64_t id_bytes = 0;

	if (entry_size < ATTR_MIN_SIZE + SECTION_SIZE)
		return error__at(err, -EBADMSG, window->path, 16,
				 "attr size %" PRIu64 " is below the %d-byte minimum", entry_size,
				 ATTR_MIN_SIZE + SECTION_SIZE);
	if (!section.size || section.size % entry_size)
		return error__at(err, -EBADMSG, window->path, 32,
				 "%" PRIu64 " bytes do not make a list of events of %" PRIu64
				 " bytes each",
				 section.size, entry_size);

	int failure = file_section__read(section, window, header->swap, &c, err);

	if (failure == -ENODATA)
		return error__at(err, -EBADMSG, window->path, section.offset,
				 "the file ends before its list of events does");
	while (!failure && cursor__left(&c)) {
		uint64_t offset = section.offset + c.pos;

		failure = perf_header__read_event(header, window, cursor__slice(&c, entry_size),
						  offset, &id_bytes, err);
	}
	return failure;
}

struct feature_bits {
	uint64_t words[NR_FEATURES / 64];
};

static bool feature_bits__has(const struct feature_bits *bits, unsigned int feature)
{
	return bits->words[feature / 64] >> (feature % 64) & 1;
}

static void feature_bits__parse(struct feature_bits *bits, struct cursor *c)
{
	for (size_t i = 0; i < ARRAY_SIZE(bits->words); i++)
		bits->words[i] = cursor__u64(c);

	/*
	 * The bitmap is an array of the writer's longs, so a 32-bit big-endian machine leaves the
	 * halves of each word exchanged. The host name, which perf always writes, gives that away.
	 */
	if (!feature_bits__has(bits, FEATURE_HOSTNAME) &&
	    feature_bits__has(bits, FEATURE_HOSTNAME + 32) && !(uint32_t)bits->words[0])
		for (size_t i = 0; i < ARRAY_SIZE(bits->words); i++)
			bits->words[i] = bits->words[i] << 32 | bits->words[i] >> 32;
}

static int perf_header__read_feature(struct perf_header *header, struct window *window,
				     unsigned int feature, struct file_section section,
				     struct error *err)
{
	CLEANUP(file_section__free) struct cursor c = { 0 };
	uint64_t file_size = window->stat.st_size;

	if (section.offset > file_size || section.size > file_size - section.offset) {
		header->cut_short = true;
		return 0;
	}
	if (!feature__is_used(feature))
		return 0;

	int failure = file_section__read(section, window, header->swap, &c, err);

	return failure ?: feature__parse(header, feature, c, window->path, section.offset, err);
}

/* The data is followed by a table with a section for each feature whose bit is set. */
static int perf_header__read_features(struct perf_header *header, struct window *window,
				      const struct feature_bits *bits, struct error *err)
{
	CLEANUP(file_section__free) struct cursor table = { 0 };
	struct file_section section = { .offset = header->data_end };

	for (size_t i = 0; i < ARRAY_SIZE(bits->words); i++)
		section.size += (uint64_t)__builtin_popcountll(bits->words[i]) * SECTION_SIZE;

	int failure = file_section__read(section, window, header->swap, &table, err);

	for (unsigned int feature = 0; !failure && feature < NR_FEATURES; feature++)
		if (feature_bits__has(bits, feature))
			failure = perf_header__read_feature(header, window, feature,
							    file_section__parse(&table), err);
	if (failure != -ENODATA)
		return failure;
	header->cut_short = true;
	return 0;
}

static int perf_header__read_file(struct perf_header *header, struct window *window, uint64_t size,
				  struct error *err)
{
	struct feature_bits bits;
	/* The features come last, but we need them first. */
	int failure = window__make_seekable(window, UINT64_MAX, err);

	if (!failure)
		failure = window__fill(window, FILE_HEADER_SIZE, err);
	if (failure)
		return failure;
	if (size != OLDEST_HEADER_SIZE && size < FILE_HEADER_SIZE)
		return error__at(err, -EBADMSG, window->path, PERF_MAGIC_SIZE,
				 "no version of perf writes a header of %" PRIu64 " bytes", size);
	size = min(size, (uint64_t)FILE_HEADER_SIZE);
	if (window__available(window) < size)
		return error__at(err, -EBADMSG, window->path, window__available(window),
				 "the file ends inside its header");

	struct cursor c = {
		.data = window__data(window), .size = size, .pos = 16, .swap = header->swap
	};
	uint64_t attr_size = cursor__u64(&c);
	struct file_section attrs = file_section__parse(&c), data = file_section__parse(&c);

	file_section__parse(&c); /* Event types, long out of use. */
	feature_bits__parse(&bits, &c);

	header->directory = feature_bits__has(&bits, FEATURE_DIR_FORMAT);
	header->unfinished = !data.size;
	header->data_start = data.offset;
	if (data.offset < size ||
	    (data.size && __builtin_add_overflow(data.offset, data.size, &header->data_end)))
		return error__at(err, -EBADMSG, window->path, 40,
				 "the data cannot be %" PRIu64 " bytes at offset 0x%" PRIx64,
				 data.size, data.offset);

	failure = perf_header__read_events(header, window, attrs, attr_size, err);
	if (failure || header->unfinished)
		return failure;
	return perf_header__read_features(header, window, &bits, err);
}

static void perf_env__describe_file(struct perf_env *env, const struct window *window)
{
	struct statx status;

	env->written = window->stat.st_mtim;
	env->owner = window->stat.st_uid;
	if (!statx(window->fd, "", AT_EMPTY_PATH, STATX_BTIME, &status) &&
	    status.stx_mask & STATX_BTIME)
		env->created =
			(struct timespec){ status.stx_btime.tv_sec, status.stx_btime.tv_nsec };
	stored_maps__read(&env->jit_maps, window->fd, window->stat.st_size);
	stored_turns__read(&env->turns, window->fd, window->stat.st_size);
}

int perf_header__read(struct perf_header *header, struct window *window, struct error *err)
{
	int failure = window__fill(window, PIPE_HEADER_SIZE, err);
	size_t available = window__available(window);

	if (failure)
		return failure;
	if (!is_perf_magic(window__data(window), available))
		return error__at(err, -EBADMSG, window->path, 0, "%s",
				 available ? "not a perf.data file" : "the file is empty");
	if (available < PIPE_HEADER_SIZE)
		return error__at(err, -EBADMSG, window->path, available,
				 "the file ends inside its header");

	/* Version 1's magic is the same in both byte orders, but a header is never large. */
	uint64_t size = load_u64(window__data(window) + PERF_MAGIC_SIZE, false);

	header->swap = bswap_64(size) < size;
	size = min(size, bswap_64(size));
	header->data_end = UINT64_MAX;
	if (window__is_seekable(window))
		perf_env__describe_file(&header->env, window);
	if (size != PIPE_HEADER_SIZE)
		return perf_header__read_file(header, window, size, err);
	header->pipe = true;
	header->data_start = PIPE_HEADER_SIZE;
	return 0;
}

static int perf_header__add_attr(struct perf_header *header, const struct record *record,
				 struct error *err)
{
	struct cursor c = record__cursor(record);
	struct event_attr attr;

	event_attr__parse(&attr, c);
	if (attr.size < ATTR_MIN_SIZE || attr.size > c.size)
		return record__error(record, err, "an attr of %u bytes in a record of %u",
				     attr.size, record->size);
	event_attr__parse(&attr, cursor__slice(&c, attr.size));
	return evlist__add(&header->evlist, &attr, c, record->path, record->offset, err);
}

static void perf_header__update_event(struct perf_header *header, struct cursor c)
{
	enum { UPDATE_NAME = 2 };
	uint64_t what = cursor__u64(&c);
	struct evsel *evsel = evlist__find_id(&header->evlist, cursor__u64(&c));
	const char *name = cursor__string(&c);

	if (what == UPDATE_NAME && evsel && !c.overrun)
		evsel__set_name(evsel, name);
}

static int perf_header__add_tracing_data(struct perf_header *header, const struct record *record,
					 struct error *err)
{
	struct cursor c = record__cursor(record);
	uint32_t size = cursor__u32(&c);
	struct cursor data = record->payload ?
				     (struct cursor){ .data = record->payload, .size = size } :
				     cursor__slice(&c, size);

	return feature__parse(header, FEATURE_TRACING_DATA, data, record->path, record->offset,
			      err);
}

/* Pipes of perf 3 name their tracepoints in records of their own. */
static void perf_header__name_tracepoint(struct perf_header *header, struct cursor c)
{
	uint64_t id = cursor__u64(&c);
	const char *name = cursor__string(&c);

	vector__for_each(&header->evlist.evsels, evsel)
		if (evsel->attr.type == PERF_TYPE_TRACEPOINT && evsel->attr.config == id &&
		    !evsel->name)
			evsel__set_name(evsel, name);
}

int perf_header__add_record(struct perf_header *header, const struct record *record,
			    struct error *err)
{
	struct cursor c = record__cursor(record);
	uint64_t feature;

	switch (record->type) {
	case RECORD_ATTR:
		return header->pipe ? perf_header__add_attr(header, record, err) : 0;
	case RECORD_EVENT_TYPE:
		perf_header__name_tracepoint(header, c);
		return 0;
	case RECORD_TRACING_DATA:
	case RECORD_SIMPLEPERF_TRACING_DATA:
		return perf_header__add_tracing_data(header, record, err);
	case RECORD_BUILD_ID:
		return build_ids__add(&header->build_ids, record) ? 0 :
								    record__too_short(record, err);
	case RECORD_EVENT_UPDATE:
		perf_header__update_event(header, c);
		return 0;
	case RECORD_FEATURE:
		feature = cursor__u64(&c);
		return feature__parse(header, feature, c, record->path,
				      record->offset + RECORD_HEADER_SIZE, err);
	default:
		return 0;
	}
}
