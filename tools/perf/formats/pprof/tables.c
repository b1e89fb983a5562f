// SPDX-License-Identifier: GPL-2.0
#include "formats/pprof/tables.h"

#include "formats/pprof/fields.h"
#include "formats/pprof/sample.h"
#include "session/limits.h"

/* Two bytes can ask for a whole struct, and gzip shrinks them a thousand times. */
enum { BASE_BUDGET_MIB = 64, BUDGET_PER_BYTE = 1024 };

static void *pprof_tables__alloc(void *context, size_t size)
{
	struct pprof_tables *tables = context;

	tables->is_over_budget |= size > tables->budget;
	if (tables->is_over_budget)
		return NULL;
	tables->budget -= size;
	return arena__alloc(&tables->arena, size);
}

static void pprof_tables__free(void *context, void *memory)
{
}

void pprof_tables__exit(struct pprof_tables *tables)
{
	arena__exit(&tables->arena);
	vector__exit(&tables->is_negative);
}

static void pprof_tables__note_signs(struct pprof_tables *tables, const struct numbers *values)
{
	while (tables->is_negative.len < values->len)
		vector__push(&tables->is_negative, false);
	for (size_t i = 0; i < values->len; i++)
		tables->is_negative.items[i] |= values->items[i] > INT64_MAX;
}

/* Copies the fields that are not samples to @rest. */
static int pprof_tables__gather(struct pprof_tables *tables, const struct window *window,
				struct bytes *rest, struct error *err)
{
	CLEANUP(field_stream__exit)
	struct field_stream stream = { gunzip__new(window), .path = window->path };
	CLEANUP(pprof_sample__exit) struct pprof_sample sample = { 0 };
	struct wire_field field;
	int ret;

	while ((ret = field_stream__next(&stream, &field, err)) > 0) {
		if (field.tag == PROFILE_SAMPLE) {
			if (!pprof_sample__decode(&sample, wire_field__contents(&field), false))
				return error__unknown_format(err, window->path);
			pprof_tables__note_signs(tables, &sample.values);
			continue;
		}
		if (rest->len + stream.end - stream.start > MAX_PROFILE_SIZE)
			return error__set(err, -EFBIG,
					  "%s: not a perf.data file, and too large for a pprof "
					  "profile (%d MiB without its samples)",
					  window->path, MAX_PROFILE_SIZE >> 20);
		vector__append(rest, stream.buffer.items + stream.start, stream.end - stream.start);
		if (field.tag == PROFILE_NR_SAMPLES && field.value)
			return 0;
	}
	return ret;
}

static void pprof_tables__restore_strings(struct pprof_tables *tables)
{
	Pprof__Profile *message = tables->message;

	for (size_t i = 0; message->run && i < message->n_raw_strings; i++) {
		const Pprof__RawString *raw = message->raw_strings[i];

		if ((uint64_t)raw->index < message->n_strings && raw->value.len)
			message->strings[raw->index] =
				arena__copy(&tables->arena, raw->value.data, raw->value.len);
	}
}

static int check_limits(const Pprof__Profile *message, const char *path, struct error *err)
{
	if (message->run && message->run->version > PPROF_VERSION)
		return error__set(
			err, -ENOTSUP,
			"%s: a newer perfdelta wrote it, in version %u of the format; upgrade",
			path, message->run->version);
	if ((message->run ? message->run->n_events : message->n_columns) > MAX_EVENTS)
		return error__set(err, -E2BIG, "%s: it has more than %d events", path, MAX_EVENTS);
	for (size_t i = 0; i < message->n_strings; i++)
		if (strlen(message->strings[i]) > MAX_NAME_SIZE)
			return error__set(err, -E2BIG, "%s: string %zu is longer than %d bytes",
					  path, i, MAX_NAME_SIZE);
	for (size_t i = 0; i < message->n_locations; i++)
		if (message->locations[i]->n_lines > MAX_INLINE_DEPTH)
			return error__set(err, -E2BIG,
					  "%s: location %zu has more than %d inlined functions",
					  path, i + 1, MAX_INLINE_DEPTH);
	return 0;
}

int pprof_tables__read(struct pprof_tables *tables, const struct load_job *job, struct error *err)
{
	ProtobufCAllocator allocator = { pprof_tables__alloc, pprof_tables__free, tables };
	const char *path = job->window.path;
	struct bytes rest = { 0 };
	int failure = pprof_tables__gather(tables, &job->window, &rest, err);

	tables->budget = ((uint64_t)BASE_BUDGET_MIB << 20) + job->stored_size * BUDGET_PER_BYTE;
	if (!failure && rest.len)
		tables->message = pprof__profile__unpack(&allocator, rest.len, rest.items);
	vector__exit(&rest);
	if (failure)
		return failure;
	if (tables->is_over_budget)
		return error__set(
			err, -E2BIG,
			"%s: it needs over %d times its size in memory, as no real pprof profile does",
			path, BUDGET_PER_BYTE);
	if (!tables->message || !tables->message->n_strings || *tables->message->strings[0])
		return error__unknown_format(err, path);
	pprof_tables__restore_strings(tables);
	return check_limits(tables->message, path, err);
}
