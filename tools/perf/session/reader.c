// SPDX-License-Identifier: GPL-2.0
#include "session/reader.h"

enum { TRACING_DATA_SIZE = 16, AUXTRACE_SIZE = 48 };

/*
 * Stack dumps really shrink two thousand times, so the ratio of a compressed file cannot be limited
 * to any purpose. What it unpacks to is limited by the work and the memory that it asks for.
 */
enum {
	FREE_RECORDS = 1 << 20,
	RECORDS_PER_BYTE = 64,
	FREE_MEMORY = 64 << 20,
	MEMORY_PER_BYTE = 4096,
};

/* What a step came to, if not to an error. */
enum { END_OF_FILE, GOT_RECORD, TRY_AGAIN };

int reader__init(struct reader *reader, struct window *window, const struct perf_header *header,
		 const struct strlist *parts, struct error *err)
{
	*reader = (struct reader){
		.header = header, .parts = parts, .window = *window, .end = header->data_end
	};
	*window = (struct window){ 0 };
	return window__seek(&reader->window, header->data_start, err);
}

void reader__exit(struct reader *reader)
{
	window__exit(&reader->window);
	unpacker__exit(&reader->unpacker);
	free(reader->cut_path);
	free(reader->payload);
}

/* Ends the present file at @offset, which is too soon. */
static int reader__cut(struct reader *reader, uint64_t offset)
{
	if (!reader->cut_path) {
		reader->cut_path = xstrdup(reader->window.path);
		reader->cut_offset = offset;
	}
	reader->end = 0;
	return END_OF_FILE;
}

/* With 2>&1, perf record's closing messages land in the pipe among its records. */
static bool reader__is_at_message(const struct reader *reader)
{
	return reader->header->pipe &&
	       !memcmp(window__data(&reader->window), "[ perf r", RECORD_HEADER_SIZE);
}

static int reader__skip_line(struct reader *reader, struct error *err)
{
	struct window *window = &reader->window;
	int failure;

	while (!(failure = window__fill(window, 1, err)) && window__available(window))
		if (window->buffer[window->pos++] == '\n')
			break;
	return failure ?: TRY_AGAIN;
}

/* The bytes that follow @record and are not counted in its size. */
static uint64_t record__payload_size(const struct record *record)
{
	struct cursor c = record__cursor(record);

	/* simpleperf keeps its tracing data inside the record. */
	if (record->type == RECORD_TRACING_DATA && record->size <= TRACING_DATA_SIZE)
		return cursor__u32(&c);
	if (record->type == RECORD_AUXTRACE && record->size >= AUXTRACE_SIZE)
		return cursor__u64(&c);
	return 0;
}

static int reader__keep_payload(struct reader *reader, struct record *record, uint64_t size,
				struct error *err)
{
	record->body = memcpy(reader->body, record->body, record->size - RECORD_HEADER_SIZE);
	free(steal(reader->payload));

	int failure = window__take(&reader->window, size, &reader->payload, err);

	record->payload = reader->payload;
	return failure == -ENODATA ? reader__cut(reader, record->offset) : failure ?: GOT_RECORD;
}

static int reader__skip_payload(struct reader *reader, struct record *record, uint64_t size,
				struct error *err)
{
	uint64_t end = window__offset(&reader->window) + size;
	int failure = window__seek(&reader->window, end, err);

	if (failure)
		return failure;
	record->size = RECORD_HEADER_SIZE; /* Its body is out of view now. */
	return window__offset(&reader->window) < end ? reader__cut(reader, record->offset) :
						       GOT_RECORD;
}

static int reader__pass_payload(struct reader *reader, struct record *record, struct error *err)
{
	uint64_t size = record__payload_size(record);

	if (!size)
		return GOT_RECORD;
	if (size > reader->end - window__offset(&reader->window))
		return record__error(record, err, "the payload of a %s record runs past the data",
				     record__name(record));
	if (record->type == RECORD_TRACING_DATA)
		return reader__keep_payload(reader, record, size, err);
	return reader__skip_payload(reader, record, size, err);
}

static int reader__frame_record(struct reader *reader, struct record *record, struct error *err)
{
	struct window *window = &reader->window;
	uint64_t offset = window__offset(window);

	if (offset >= reader->end)
		return END_OF_FILE;

	int failure = window__fill(window, RECORD_HEADER_SIZE, err);

	if (failure)
		return failure;
	if (!window__available(window) && reader->end == UINT64_MAX)
		return END_OF_FILE;
	if (window__available(window) < RECORD_HEADER_SIZE)
		return reader__cut(reader, offset);
	if (reader__is_at_message(reader))
		return reader__skip_line(reader, err);

	*record = (struct record){ .path = window->path, .offset = offset };
	record__set_header(record, window__data(window), reader->header->swap);
	/* Nothing says where the records of an unfinished file end. */
	if (record->size < RECORD_HEADER_SIZE && reader->header->unfinished)
		return reader__cut(reader, offset);
	if (record->size < RECORD_HEADER_SIZE)
		return record__error(record, err, "record size %u is below the 8-byte minimum",
				     record->size);
	if (record->size > reader->end - offset)
		return record__error(record, err, "a record of %u bytes runs past the data",
				     record->size);

	failure = window__fill(window, record->size, err);
	if (failure)
		return failure;
	if (window__available(window) < record->size)
		return reader__cut(reader, offset);
	record->body = window__data(window) + RECORD_HEADER_SIZE;
	window->pos += record->size;
	return GOT_RECORD;
}

static int reader__read_record(struct reader *reader, struct record *record, struct error *err)
{
	int status = reader__frame_record(reader, record, err);

	if (status != GOT_RECORD)
		return status;

	/*
	 * Google's fork of perf 3 put features in its pipes under numbers that perf has since given
	 * to other things. It opens with the host name, which reads as an index of no events.
	 */
	if (record->type == RECORD_ID_INDEX && reader->header->pipe &&
	    record->offset == reader->header->data_start)
		reader->foreign_types = true;
	if (reader->foreign_types && record->type > RECORD_FINISHED_ROUND)
		return TRY_AGAIN;

	if (record->type == RECORD_COMPRESSED || record->type == RECORD_COMPRESSED2) {
		reader->unpacking = true;
		return unpacker__feed(&reader->unpacker, record, err) ?: TRY_AGAIN;
	}
	return reader__pass_payload(reader, record, err);
}

static int reader__open_next_part(struct reader *reader, struct error *err)
{
	if (unpacker__has_partial_record(&reader->unpacker))
		reader__cut(reader, reader->unpacker.chunk.offset);
	if (reader->next_part == reader->parts->len)
		return END_OF_FILE;
	reader->bytes_before += reader->window.stat.st_size;
	reader->end = UINT64_MAX;
	unpacker__exit(&reader->unpacker);
	window__exit(&reader->window);

	const char *path = reader->parts->items[reader->next_part++];

	return window__open(&reader->window, path, err) ?: TRY_AGAIN;
}

int reader__next(struct reader *reader, struct record *record, struct error *err)
{
	int status;

	do {
		status = reader->unpacking ? unpacker__next(&reader->unpacker, record, err) : 0;
		if (status)
			return status;
		reader->unpacking = false;
		status = reader__read_record(reader, record, err);
		if (status == END_OF_FILE)
			status = reader__open_next_part(reader, err);
	} while (status == TRY_AGAIN);
	return status;
}

struct cursor reader__view(const struct reader *reader)
{
	const struct unpacker *unpacker = &reader->unpacker;
	const struct window *window = &reader->window;
	uint64_t left = reader->end - min(reader->end, window__offset(window));
	struct cursor view = { .swap = reader->header->swap };

	if (reader->unpacking) {
		view.data = unpacker->buffer + unpacker->pos;
		view.size = unpacker->len - unpacker->pos;
	} else {
		view.data = window__data(window);
		view.size = min((uint64_t)window__available(window), left);
	}
	return view;
}

void reader__consume(struct reader *reader, size_t size)
{
	if (reader->unpacking)
		reader->unpacker.pos += size;
	else
		reader->window.pos += size;
}

int reader__check_growth(const struct reader *reader, uint64_t nr_records, size_t memory,
			 size_t nr_readers, struct error *err)
{
	uint64_t size = reader__bytes_done(reader);

	if (likely(nr_records <= RECORDS_PER_BYTE * size && memory <= MEMORY_PER_BYTE * size))
		return 0;
	if (nr_records <= FREE_RECORDS / nr_readers + RECORDS_PER_BYTE * size &&
	    memory <= FREE_MEMORY / nr_readers + MEMORY_PER_BYTE * size)
		return 0;
	return error__at(err, -EFBIG, reader->window.path, window__offset(&reader->window),
			 "it unpacks to far more than a real recording of its size does; "
			 "if it is one, record without -z");
}
