// SPDX-License-Identifier: GPL-2.0
#include "session/sample.h"

void samples__exchange(struct samples *a, struct samples *b)
{
	struct samples old_a = *a, old_b = *b;

	*a = old_b;
	*b = old_a;
	a->newest = old_a.newest;
	b->newest = old_b.newest;
}

void samples__clear(struct samples *samples)
{
	samples->len = 0;
	parts_store__clear(&samples->parts);
}

void samples__exit(struct samples *samples)
{
	vector__exit(samples);
	parts_store__exit(&samples->parts);
}

static ALWAYS_INLINE uint64_t field(const struct record *record, int offset, uint64_t otherwise)
{
	return offset == FIELD_ABSENT ? otherwise : load_u64(record->body + offset, record->swap);
}

static ALWAYS_INLINE int32_t half_field(const struct record *record, int offset, int half)
{
	if (offset == FIELD_ABSENT)
		return -1;
	return (int32_t)load_u32(record->body + offset + half * sizeof(uint32_t), record->swap);
}

static ALWAYS_INLINE bool sample__fill(struct sample *restrict sample, const struct evsel *evsel,
				       const struct record *record)
{
	const struct sample_layout *layout = &evsel->layout;

	if (record->size < RECORD_HEADER_SIZE + layout->fixed_size)
		return false;
	sample->ip = field(record, layout->ip, 0);
	sample->time = field(record, layout->time, 0);
	sample->period = field(record, layout->period, evsel->attr.sample_period);
	sample->pid = half_field(record, layout->tid, 0);
	sample->tid = half_field(record, layout->tid, 1);
	sample->cpu = half_field(record, layout->cpu, 0);
	sample->evsel = evsel->index;
	sample->cpumode = record__cpumode(record);
	sample->is_late_chain = false;
	return true;
}

bool sample__decode(struct sample *sample, const struct evsel *evsel, const struct record *record)
{
	return sample__fill(sample, evsel, record);
}

/* The same with the wanted parts, which are kept in @samples. */
static ALWAYS_INLINE bool sample__fill_all(struct sample *sample, const struct evsel *evsel,
					   const struct record *record, uint64_t wanted,
					   struct samples *samples)
{
	sample->parts = NULL;
	if (!sample__fill(sample, evsel, record))
		return false;
	if (likely(!(wanted & evsel->attr.sample_type)))
		return true;

	struct record copy = *record; /* So that the caller's can stay in registers. */

	sample->parts = parts_store__add(&samples->parts, evsel, &copy, wanted);
	return sample->parts;
}

size_t sample_decoder__decode_run(const struct sample_decoder *decoder, const struct evlist *evlist,
				  struct cursor *view, struct samples *samples)
{
	if (view->swap || !evlist->evsels.len)
		return 0;
	vector__reserve(samples, view->size / RECORD_HEADER_SIZE);

	struct sample *first = samples->items + samples->len, *sample = first;
	const uint8_t *at = view->data, *end = at + view->size;
	uint64_t newest = samples->newest;

	for (struct record record = { 0 }; end - at >= RECORD_HEADER_SIZE; at += record.size) {
		record__set_header(&record, at, false);
		if (record.type != PERF_RECORD_SAMPLE || record.size > end - at)
			break;

		const struct evsel *evsel = evlist__sample_evsel(evlist, &record);

		if (!evsel || evsel->attr.sample_type & PERF_SAMPLE_READ ||
		    evsel->kind == EVSEL_OFF_CPU ||
		    !sample__fill_all(sample, evsel, &record, decoder->wanted_parts[evsel->kind],
				      samples))
			break;
		newest = max(newest, sample->time);
		sample++;
	}
	view->pos = at - view->data;
	samples->len += sample - first;
	samples->newest = newest;
	return sample - first;
}

/*
 * Whether a leader's reading stands for samples that were overwritten as well as for its own: it
 * is the oldest that the buffer still has, and far more than one @period.
 */
static bool follows_overwritten(const struct evsel *leader, const struct counter *counter,
				uint64_t value, uint64_t period)
{
	enum { MAX_PERIODS = 4 };

	return leader->attr.flags & ATTR_WRITE_BACKWARD && !counter->value &&
	       value / MAX_PERIODS > period;
}

/* Adds a copy of @sample for each counter that @record reads and that has risen. */
static int sample_decoder__split(struct sample_decoder *decoder, const struct evlist *evlist,
				 const struct record *record, struct sample sample,
				 struct samples *samples, struct error *err)
{
	const struct evsel *leader = &evlist->evsels.items[sample.evsel];
	struct cursor c = record__cursor(record);
	bool is_overwritten = false;

	cursor__bytes(&c, leader->layout.fixed_size);

	struct readings readings = readings__start(c, leader->attr.read_format);

	while (readings__next(&readings)) {
		const struct evsel *member = evlist__find_id(evlist, readings.id);
		uint64_t value = readings.value;

		if (!member) {
			decoder->nr_unknown++;
			continue;
		}

		struct counter *counter =
			counters__visit(&decoder->counters, &readings, member, sample.tid);

		if (member == leader)
			is_overwritten = follows_overwritten(leader, counter, value, sample.period);
		sample.evsel = member->index;
		/* A counter that went down is a new one under an old name: a reused tid. */
		sample.period = value >= counter->value ? value - counter->value : value;
		counter->value = value;
		if (is_overwritten)
			counter->overwritten += (double)sample.period;
		else if (sample.period)
			vector__push(samples, sample);
	}
	return readings.cursor.overrun ? record__too_short(record, err) : 0;
}

/*
 * Since Linux 6.16, `perf record --off-cpu` keeps a wait in the raw data: its thread, its length,
 * and the user's call chain. The sample's own fields are those of whatever wrote it.
 */
static bool sample__fill_from_raw(struct sample *sample, const struct evsel *evsel,
				  const struct record *record, uint64_t wanted,
				  struct samples *samples)
{
	if (!sample__fill_all(sample, evsel, record, wanted | PERF_SAMPLE_RAW, samples) ||
	    !sample->parts)
		return false;

	struct cursor raw = { sample->parts->raw, .size = sample->parts->raw_size,
			      .swap = record->swap };

	sample->pid = (int32_t)cursor__u32(&raw);
	sample->tid = (int32_t)cursor__u32(&raw);
	sample->period = cursor__u64(&raw);
	sample->cpumode = PERF_RECORD_MISC_USER;
	sample->parts = parts_store__add_chain(&samples->parts, &raw);
	if (!sample->parts)
		return false;
	/* The chain starts with its marker. */
	sample->ip = sample->parts->nr_callchain > 1 ? sample->parts->callchain[1] : 0;
	return true;
}

static int sample_decoder__add(struct sample_decoder *decoder, const struct evlist *evlist,
			       const struct evsel *evsel, const struct record *record,
			       struct samples *samples, struct error *err)
{
	uint64_t wanted = decoder->wanted_parts[evsel->kind];
	bool is_raw = evsel->kind == EVSEL_OFF_CPU && evsel->attr.sample_type & PERF_SAMPLE_RAW;
	struct sample sample;

	if (is_raw ? !sample__fill_from_raw(&sample, evsel, record, wanted, samples) :
		     !sample__fill_all(&sample, evsel, record, wanted, samples))
		return record__too_short(record, err);
	samples->newest = max(samples->newest, sample.time);
	if (evsel__reads_counters(evsel))
		return sample_decoder__split(decoder, evlist, record, sample, samples, err);
	vector__push(samples, sample);
	return 0;
}

int sample_decoder__decode(struct sample_decoder *decoder, const struct evlist *evlist,
			   const struct record *record, struct samples *samples, struct error *err)
{
	if (!evlist->evsels.len)
		return record__error(record, err, "a sample comes before any event is described");

	const struct evsel *evsel = evlist__sample_evsel(evlist, record);
	struct sample sample;

	if (!evsel) {
		decoder->nr_unknown++;
		return 0;
	}
	if (evsel->attr.flags & ATTR_WRITE_BACKWARD && evsel__reads_counters(evsel) &&
	    sample__decode(&sample, evsel, record)) {
		backward_records__add(&decoder->held, record, sample.time);
		return 0;
	}
	return sample_decoder__add(decoder, evlist, evsel, record, samples, err);
}

int sample_decoder__release(struct sample_decoder *decoder, const struct evlist *evlist,
			    const char *path, struct samples *samples, struct error *err)
{
	int failure = 0;

	backward_records__sort(&decoder->held);
	for (size_t i = 0; !failure && i < decoder->held.len; i++) {
		struct record *record = &decoder->held.items[i].record;
		const struct evsel *evsel = evlist__sample_evsel(evlist, record);

		record->path = path;
		if (evsel)
			failure = sample_decoder__add(decoder, evlist, evsel, record, samples, err);
	}
	backward_records__exit(&decoder->held);
	return failure;
}

int sample_decoder__decode_late_chain(const struct sample_decoder *decoder,
				      const struct evlist *evlist, const struct record *record,
				      struct samples *samples, struct error *err)
{
	/* Whatever is wanted of any kind of event is wanted of this one too. */
	if (!(decoder->wanted_parts[EVSEL_SWITCH] & PERF_SAMPLE_CALLCHAIN) || !evlist->evsels.len)
		return 0;

	const struct evsel *evsel = evlist__trailer_evsel(evlist, record);
	const struct sample_parts *parts = parts_store__add_late_chain(&samples->parts, record);
	int size = record->size - RECORD_HEADER_SIZE;
	int tid_at = evsel->trailer.tid == FIELD_ABSENT ? FIELD_ABSENT : size - evsel->trailer.tid;

	if (!parts || size < (int)evsel->trailer.size)
		return record__too_short(record, err);

	struct sample chain = {
		.time = evlist__record_time(evlist, record),
		.parts = parts,
		.pid = half_field(record, tid_at, 0),
		.tid = half_field(record, tid_at, 1),
		.evsel = evsel->index,
		.cpumode = PERF_RECORD_MISC_USER,
		.is_late_chain = true,
	};

	samples->newest = max(samples->newest, chain.time);
	vector__push(samples, chain);
	return 0;
}

void sample_decoder__exit(struct sample_decoder *decoder)
{
	hashmap__exit(&decoder->counters);
	backward_records__exit(&decoder->held);
}
