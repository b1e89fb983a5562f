// SPDX-License-Identifier: GPL-2.0
/*
 * Messages that follow each other are read as one, so each part goes out in a Profile of its own
 * and the whole is never in memory.
 */
#include "formats/pprof/write.h"

#include "formats/pprof/sample.h"
#include "formats/pprof/write-samples.h"
#include "lib/arena.h"
#include "lib/text.h"
#include "profile/builder.h"
#include "profile/scale.h"
#include "symbol/demangle/demangle.h"

enum { MAX_LABELS = 4, MAX_COMM_LENGTH = 15 };

struct listed_function {
	struct listed_key {
		uint32_t function, file;
	} key;
};

struct pprof_writer {
	const struct profile *profile;
	struct gzip *out;
	struct pool strings;
	struct bytes packed;
	HASHMAP(struct listed_function) functions; /* An id is a position plus one. */
	Pprof__Event *events;
	VECTOR(Pprof__Column) columns;
	ProtobufCBinaryData *labels; /* As in struct pprof_layout. */
	struct arena arena;
};

static void pprof_writer__emit(struct pprof_writer *writer, const Pprof__Profile *part)
{
	vector__reserve(&writer->packed, pprof__profile__get_packed_size(part));
	gzip__write(writer->out, writer->packed.items,
		    pprof__profile__pack(part, writer->packed.items));
}

/* Writes @item as one more element of the Profile's repeated @field. */
#define pprof_writer__append(writer, field, item)            \
	({                                                   \
		Pprof__Profile part_ = PPROF__PROFILE__INIT; \
		__auto_type item_ = (item);                  \
		part_.n_##field = 1;                         \
		part_.field = &item_;                        \
		pprof_writer__emit(writer, &part_);          \
	})

static int64_t pprof_writer__word(struct pprof_writer *writer, const char *text)
{
	return pool__add_string(&writer->strings, text);
}

static int64_t pprof_writer__text(struct pprof_writer *writer, uint32_t id)
{
	return pprof_writer__word(writer, profile__string(writer->profile, id));
}

static uint32_t pprof_writer__column(struct pprof_writer *writer, int64_t name, int64_t unit)
{
	AUTO_FREE char *text = xstrdup(pool__string(&writer->strings, name));
	Pprof__Column column = PPROF__COLUMN__INIT;

	/* Parca joins the names of types with colons, so cycles:u becomes cycles_u. */
	for (char *colon = text; (colon = strchr(colon, ':'));)
		*colon = '_';
	column.name = pprof_writer__word(writer, text);
	column.unit = unit;
	pprof_writer__append(writer, columns, &column);
	vector__push(&writer->columns, column);
	return writer->columns.len;
}

static void pprof_writer__add_columns(struct pprof_writer *writer, Pprof__Event *event)
{
	const char *name = pool__string(&writer->strings, event->name);
	const char *unit = pool__string(&writer->strings, event->unit);
	int64_t count = pprof_writer__word(writer, "count"), written_unit = event->unit;

	if (event->decimals)
		written_unit = pool__printf(&writer->strings, "1e-%u %s", event->decimals, unit);
	else if (!strcmp(unit, PLAIN_COUNTS))
		written_unit = count;
	if (!event->estimated && !event->exact && written_unit != count)
		event->count_column = pprof_writer__column(
			writer,
			writer->columns.len ? pool__printf(&writer->strings, "%s_samples", name) :
					      pprof_writer__word(writer, "samples"),
			count);
	event->period_column = pprof_writer__column(writer, event->name, written_unit);
}

static void describe_event_coverage(Pprof__Event *event, const struct event_coverage *coverage)
{
	event->sampled = coverage->sampled;
	event->lost = coverage->lost;
	event->throttled = coverage->throttled;
	event->multiplexed = coverage->multiplexed;
	event->period_factor = coverage->period_factor;
	event->rate = coverage->rate;
}

static void pprof_writer__describe_events(struct pprof_writer *writer)
{
	const struct profile *profile = writer->profile;
	AUTO_FREE bool *sampled = xcalloc(profile->events.len, sizeof(*sampled));

	vector__for_each(&profile->samples, sample)
		sampled[sample->key.event] = true;
	for (size_t i = 0; i < profile->events.len; i++) {
		const struct profile_event *own = &profile->events.items[i];
		Pprof__Event *event = &writer->events[i];

		pprof__event__init(event);
		event->name = pprof_writer__text(writer, own->name);
		event->counts = pprof_writer__text(writer, own->counts);
		event->unit = pprof_writer__text(writer, own->unit);
		event->core_kind = pprof_writer__text(writer, own->core_kind);
		event->excludes_user = own->excludes & EXCLUDES_USER;
		event->excludes_kernel = own->excludes & EXCLUDES_KERNEL;
		event->dummy = own->dummy;
		event->estimated = own->estimated;
		event->exact = own->exact;
		event->derived = own->derived;
		event->decimals = own->decimals;
		describe_event_coverage(event, &own->coverage);
		/* Every sample has a value in every column, but a file needs at least one. */
		if (sampled[i] || (!i && !profile->samples.len))
			pprof_writer__add_columns(writer, event);
	}
}

static void pprof_writer__describe_coverage(struct pprof_writer *writer, Pprof__Run *run)
{
	const struct run_coverage *coverage = &writer->profile->coverage;

	run->host = pprof_writer__text(writer, coverage->host);
	run->nr_summed = coverage->nr_summed;
	run->first_time = coverage->first_time;
	run->last_time = coverage->last_time;
	run->interleaved = coverage->interleaved;
	run->wall_time = coverage->times.wall;
	run->user_time = coverage->times.user;
	run->system_time = coverage->times.system;
}

/* Other tools skip our fields, but show these. */
static void pprof_writer__write_comments(struct pprof_writer *writer)
{
	const struct profile *profile = writer->profile;

	if (profile->coverage.nr_summed > 1)
		pprof_writer__append(writer, comments,
				     (int64_t)pool__printf(&writer->strings, "The sum of %u runs.",
							   profile->coverage.nr_summed));
	vector__for_each(&profile->events, event) {
		double missed = event_coverage__missed(&event->coverage);

		if (missed > 0)
			pprof_writer__append(
				writer, comments,
				(int64_t)pool__printf(
					&writer->strings, "The samples missed %.3g%% of %s.",
					100 * missed / (event->coverage.sampled + missed),
					profile__string(profile, event->name)));
	}
}

/* Names the default sample type, and gives the mean period of its samples. */
static void pprof_writer__describe_default(struct pprof_writer *writer, Pprof__Profile *part)
{
	const struct profile *profile = writer->profile;
	size_t chosen = SIZE_MAX;
	struct cost total = { 0 };

	for (size_t i = 0; i < profile->events.len; i++)
		if (writer->events[i].period_column &&
		    (chosen == SIZE_MAX || profile->events.items[i].is_default))
			chosen = i;
	if (chosen == SIZE_MAX)
		return;
	vector__for_each(&profile->samples, sample)
		if (sample->key.event == chosen)
			cost__add(&total, &sample->cost);
	total.period = profile_event__true_period(&profile->events.items[chosen], total.period);
	part->period_column = &writer->columns.items[writer->events[chosen].period_column - 1];
	part->default_column = part->period_column->name;
	part->period = (int64_t)(total.period / (total.samples ?: 1)) ?: 1;
}

static void pprof_writer__write_run(struct pprof_writer *writer, time_t date)
{
	const struct profile *profile = writer->profile;
	AUTO_FREE Pprof__Thread *threads = xcalloc(profile->threads.len, sizeof(*threads));
	VECTOR(Pprof__Thread *) thread_list = { 0 };
	VECTOR(Pprof__Event *) event_list = { 0 };
	Pprof__Profile part = PPROF__PROFILE__INIT;
	Pprof__Run run = PPROF__RUN__INIT;
	int64_t lacks[ARRAY_SIZE(lack_words)];

	for (Pprof__Event *event = writer->events; event < writer->events + profile->events.len;
	     event++)
		vector__push(&event_list, event);
	pprof_writer__describe_default(writer, &part);
	vector__for_each(&profile->threads, own) {
		Pprof__Thread *thread = &threads[thread_list.len];

		pprof__thread__init(thread);
		thread->pid = own->pid;
		thread->tid = own->tid;
		thread->comm = pprof_writer__text(writer, own->comm);
		thread->first_seen = own->first_seen;
		vector__push(&thread_list, thread);
	}
	for (size_t i = 0; i < ARRAY_SIZE(lack_words); i++)
		if (profile->lacks & lack_words[i].bit)
			lacks[run.n_lacks++] = pprof_writer__word(writer, lack_words[i].word);
	run.version = PPROF_VERSION;
	run.events = event_list.items;
	run.n_events = event_list.len;
	run.threads = thread_list.items;
	run.n_threads = thread_list.len;
	run.lacks = lacks;
	run.has_calls = profile->has_calls;
	run.has_call_graph = profile->has_call_graph;
	run.lost = profile->lost;
	run.incomplete = !profile->complete;
	pprof_writer__describe_coverage(writer, &run);
	part.run = &run;
	run.date_is_guessed = !profile->coverage.date;
	part.date = (int64_t)profile->coverage.date ?: date * INT64_C(1000000000);
	part.duration = (int64_t)profile->duration;
	pprof_writer__emit(writer, &part);
	vector__exit(&thread_list);
	vector__exit(&event_list);
}

/*
 * The program that most samples are in or are of, as their command tells. 0 if there is none.
 */
static size_t profile__main_dso(const struct profile *profile)
{
	AUTO_FREE uint64_t *by_comm = xcalloc(pool__count(&profile->strings) + 1, sizeof(*by_comm));
	AUTO_FREE uint64_t *by_dso = xcalloc(profile->dsos.len, sizeof(*by_dso));
	uint64_t most = 0;
	size_t best = 0;

	vector__for_each(&profile->samples, sample) {
		by_comm[profile->labels.items[sample->key.labels].comm] += sample->cost.samples;
		by_dso[profile->frames.items[sample->key.frame].key.dso] += sample->cost.samples;
	}
	for (size_t i = 1; i < profile->dsos.len; i++) {
		const char *name = profile__string(profile, profile->dsos.items[i].name);
		uint32_t comm = pool__find(&profile->strings, name, strnlen(name, MAX_COMM_LENGTH));
		uint64_t samples = by_dso[i] + (comm ? by_comm[comm] : 0);

		if (profile->dsos.items[i].kind != OBJECT_FILE || *name == '[' ||
		    ends_with(name, ".so") || strstr(name, ".so."))
			continue;
		if (!best || samples > most) {
			best = i;
			most = samples;
		}
	}
	return best;
}

/* It starts at 0, so that an address is an offset. */
static void pprof_writer__write_mapping(struct pprof_writer *writer, size_t index, uint64_t limit)
{
	const struct profile_dso *dso = &writer->profile->dsos.items[index];
	Pprof__Mapping mapping = PPROF__MAPPING__INIT;
	char build_id[BUILD_ID_TEXT_SIZE];

	mapping.id = index;
	mapping.limit = limit ?: 1;
	mapping.path = pprof_writer__text(writer, dso->path);
	mapping.build_id = pprof_writer__word(writer, build_id__format(&dso->build_id, build_id));
	mapping.name = pprof_writer__text(writer, dso->name);
	mapping.kind = pprof_writer__word(writer, kind_words[dso->kind]);
	/* All that could be named is, so no reader should go looking for the binary. */
	mapping.has_functions = mapping.has_files = true;
	mapping.has_lines = mapping.has_inlined = true;
	pprof_writer__append(writer, mappings, &mapping);
}

/* pprof takes the first for the main binary. The unknown dso has none. */
static void pprof_writer__write_mappings(struct pprof_writer *writer)
{
	const struct profile *profile = writer->profile;
	AUTO_FREE uint64_t *limits = xcalloc(profile->dsos.len, sizeof(*limits));
	size_t first = profile__main_dso(profile);

	vector__for_each(&profile->frames, frame)
		limits[frame->key.dso] = max(limits[frame->key.dso], frame->key.offset + 1);
	if (first)
		pprof_writer__write_mapping(writer, first, limits[first]);
	for (size_t i = 1; i < profile->dsos.len; i++)
		if (i != first)
			pprof_writer__write_mapping(writer, i, limits[i]);
}

static int64_t pprof_writer__readable_name(struct pprof_writer *writer,
					   const struct function_key *key)
{
	const struct profile *profile = writer->profile;
	AUTO_FREE char *readable = demangle(profile__string(profile, key->name), DEMANGLE_SHORT);

	if (!key->name)
		return pool__printf(&writer->strings, "[%s]",
				    profile__string(profile, profile->dsos.items[key->dso].name));
	return readable ? pprof_writer__word(writer, readable) :
			  pprof_writer__text(writer, key->name);
}

static Pprof__Code describe_code(const struct function *function)
{
	Pprof__Code code = PPROF__CODE__INIT;

	code.hash = function->code.hash;
	code.callees = function->code.callees;
	code.size = function->size;
	code.nr_instructions = function->code.nr_instructions;
	code.calls_unnamed = function->code.calls_unnamed;
	code.nr_siblings = function->kin.nr_siblings;
	code.rank = function->kin.rank;
	code.has_twin = function->kin.has_twin;
	code.has_twin_sibling = function->kin.has_twin_sibling;
	return code;
}

static uint64_t pprof_writer__function(struct pprof_writer *writer,
				       const struct source_location *source)
{
	const struct function *own = &writer->profile->functions.items[source->function];
	Pprof__Function function = PPROF__FUNCTION__INIT;
	Pprof__Code code = describe_code(own);
	size_t known = writer->functions.len;

	function.id = hashmap__id(&writer->functions,
				  &((struct listed_key){ source->function, source->file })) +
		      1;
	if (function.id <= known)
		return function.id;
	function.name = pprof_writer__readable_name(writer, &own->key);
	function.raw_name = pprof_writer__text(writer, own->key.name);
	function.file = pprof_writer__text(writer, source->file ?: own->file);
	function.first_line = own->key.first_line ?: own->first_line;
	function.start = own->key.start;
	function.unit = pprof_writer__text(writer, own->key.unit);
	function.shape = own->shape;
	function.nr_calls = own->nr_calls;
	function.home_file = pprof_writer__text(writer, own->file);
	function.alias = pprof_writer__text(writer, own->alias);
	function.has_namesake = own->has_namesake;
	function.other_names = pprof_writer__text(writer, own->other_names);
	function.code = code.hash ? &code : NULL;
	function.file_is_guessed = !source->file;
	pprof_writer__append(writer, functions, &function);
	return function.id;
}

static void pprof_writer__write_location(struct pprof_writer *writer, const struct frame *frame)
{
	const struct profile *profile = writer->profile;
	const struct source_location alone = { .function = frame->function };
	const struct source_location *source_locations =
		pool__data(&profile->source_locations, frame->source_locations) ?: &alone;
	size_t size = pool__size(&profile->source_locations, frame->source_locations);
	size_t count = size / sizeof(*source_locations) ?: 1;
	AUTO_FREE Pprof__Line *lines = xcalloc(count, sizeof(*lines));
	AUTO_FREE Pprof__Line **list = xcalloc(count, sizeof(Pprof__Line *));
	Pprof__Location location = PPROF__LOCATION__INIT;

	location.id = frame - profile->frames.items + 1;
	location.mapping_id = frame->key.dso;
	location.address = frame->key.offset;
	location.level = frame->key.level;
	location.has_source = frame->source_locations != 0;
	location.lines = list;
	for (size_t i = 0; frame->function != NO_FUNCTION && i < count; i++) {
		pprof__line__init(&lines[i]);
		lines[i].function_id = pprof_writer__function(writer, &source_locations[i]);
		lines[i].line = source_locations[i].line;
		list[location.n_lines++] = &lines[i];
	}
	pprof_writer__append(writer, locations, &location);
}

/* A number of 0 is lost on some readers unless it has a unit. */
static Pprof__Label pprof_writer__number(struct pprof_writer *writer, const char *key,
					 int32_t number)
{
	Pprof__Label label = PPROF__LABEL__INIT;

	label.key = pprof_writer__word(writer, key);
	label.unit = number ? 0 : label.key;
	label.number = number;
	return label;
}

static size_t pprof_writer__label(struct pprof_writer *writer, const struct labels *own,
				  Pprof__Label labels[MAX_LABELS])
{
	const struct profile *profile = writer->profile;
	size_t count = 0;

	if (!(profile->lacks & NEED_COMM) && own->comm) {
		pprof__label__init(&labels[count]);
		labels[count].key = pprof_writer__word(writer, "comm");
		labels[count++].text = pprof_writer__text(writer, own->comm);
	}
	if (!(profile->lacks & NEED_THREAD)) {
		labels[count++] = pprof_writer__number(writer, "pid",
						       profile->threads.items[own->thread].pid);
		labels[count++] = pprof_writer__number(writer, "tid",
						       profile->threads.items[own->thread].tid);
	}
	if (own->cpu >= 0)
		labels[count++] = pprof_writer__number(writer, "cpu", own->cpu);
	return count;
}

/* Every sample repeats these. Their strings are the first, whose indexes take one byte. */
static void pprof_writer__encode_labels(struct pprof_writer *writer)
{
	Pprof__Label labels[MAX_LABELS], *list[] = { labels, labels + 1, labels + 2, labels + 3 };
	Pprof__Sample sample = PPROF__SAMPLE__INIT;
	ProtobufCBinaryData *encoded = writer->labels;

	sample.labels = list;
	vector__for_each(&writer->profile->labels, own) {
		sample.n_labels = pprof_writer__label(writer, own, labels);
		sample.thread = own->thread + 1;
		encoded->data =
			arena__alloc(&writer->arena, pprof__sample__get_packed_size(&sample));
		encoded->len = pprof__sample__pack(&sample, encoded->data);
		encoded++;
	}
}

static void pprof_writer__write_call(struct pprof_writer *writer, const struct profile_call *own)
{
	const ProtobufCBinaryData *labels = &writer->labels[own->key.labels];
	uint64_t id = own->key.caller + 1;
	struct pprof_sample caller = { .location_ids = { .items = &id, .len = 1 },
				       .labels = { .data = labels->data, .size = labels->len } };
	Pprof__Call call = PPROF__CALL__INIT;
	struct bytes encoded = { 0 };

	pprof_sample__encode(&caller, &encoded);
	call.event = own->key.event;
	call.caller = (ProtobufCBinaryData){ encoded.len, encoded.items };
	call.callee_id = own->key.callee == NO_CALLEE ? 0 : own->key.callee + 1;
	call.period = own->period;
	pprof_writer__append(writer, calls, &call);
	vector__exit(&encoded);
}

static void pprof_writer__write_strings(struct pprof_writer *writer)
{
	for (uint32_t id = 0; id < pool__count(&writer->strings); id++) {
		const char *text = pool__string(&writer->strings, id);
		AUTO_FREE char *valid = text__to_utf8(text);
		Pprof__RawString raw = PPROF__RAW_STRING__INIT;

		pprof_writer__append(writer, strings, valid);
		raw.index = id;
		raw.value = (ProtobufCBinaryData){ strlen(text), (uint8_t *)text };
		if (strcmp(valid, text) != 0)
			pprof_writer__append(writer, raw_strings, &raw);
	}
}

int profile__write_pprof(const struct profile *profile, time_t date, unsigned int nr_threads,
			 int fd, const char *name, struct error *err)
{
	AUTO_FREE Pprof__Event *events = xcalloc(profile->events.len, sizeof(*events));
	AUTO_FREE ProtobufCBinaryData *labels = xcalloc(profile->labels.len, sizeof(*labels));
	struct pprof_writer writer = { profile, gzip__new(fd, nr_threads), .events = events,
				       .labels = labels };

	pprof_writer__encode_labels(&writer);
	pprof_writer__describe_events(&writer);
	pprof_writer__write_run(&writer, date);
	pprof_writer__write_comments(&writer);
	pprof_writer__write_mappings(&writer);
	vector__for_each(&profile->frames, frame)
		pprof_writer__write_location(&writer, frame);
	vector__for_each(&profile->calls, call)
		pprof_writer__write_call(&writer, call);
	pprof_writer__write_strings(&writer);
	profile__write_samples(
		profile, &(struct pprof_layout){ events, writer.columns.len, labels }, writer.out);
	arena__exit(&writer.arena);
	pool__exit(&writer.strings);
	vector__exit(&writer.packed);
	vector__exit(&writer.columns);
	hashmap__exit(&writer.functions);
	return gzip__close(writer.out) ? 0 : error__system(err, name);
}
