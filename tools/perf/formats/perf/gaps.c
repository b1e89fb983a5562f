// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/gaps.h"

#include <elf.h>

#include "lib/parallel.h"

/* Even with frame pointers, a function has no frame in its first and last instructions. */
enum { MIN_WARNED_PERCENT = 5 };

enum { SAMPLES_PER_JOB = 16384, LOOKAHEAD = 16 };

/* What is known of a frame's code. It has at most one of the first two. */
enum { FRAMELESS = 1, MAY_START_THREAD = 2, IS_MAPPED = 4 };

struct marked_stack_id {
	struct unmarked_stack {
		uint32_t callers, has_gap_at_start;
	} key;
	uint32_t callers; /* With the marks. 0 if it needs none. */
	uint32_t innermost_gap; /* The number of callers before it. */
};

struct gap_marker {
	struct profile *profile;
	struct delivery *delivery;
	const struct arch *arch;
	uint8_t *framings; /* By frame. */
	struct turns turns; /* For the members below. */
	uint32_t cut_frame;
	VECTOR(uint32_t) callers;
	HASHMAP(struct marked_stack_id) marked;
	uint64_t *gaps; /* By dso: the samples whose innermost gap follows its code. */
	struct stack_table stacks; /* The marked ones. They will follow the profile's own. */
	uint64_t nr_samples;
};

static bool attr__has_user_chain(const struct event_attr *attr)
{
	return attr->sample_type & PERF_SAMPLE_CALLCHAIN &&
	       !(attr->flags & ATTR_EXCLUDE_CALLCHAIN_USER);
}

static bool evlist__follows_frame_pointers(const struct evlist *evlist)
{
	bool has_chains = false;

	vector__for_each(&evlist->evsels, evsel) {
		if (evsel->attr.sample_type & PERF_SAMPLE_STACK_USER ||
		    evsel->attr.branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK)
			return false;
		has_chains |= attr__has_user_chain(&evsel->attr);
	}
	return has_chains;
}

/* A stripped C library does not name its start-up code, so any of its code may be that. */
static bool profile__may_start_thread(const struct profile *profile, const struct frame *frame)
{
	const char *name;

	if (!profile__is_named(profile, frame)) {
		name = profile__string(profile, profile->dsos.items[frame->key.dso].name);
		return starts_with(name, "libc.") || starts_with(name, "libc-");
	}
	name = profile__string(profile, profile->functions.items[frame->function].key.name);
	return starts_with(name, "__libc_start_") || starts_with(name, "__clone") ||
	       !strcmp(name, "start_thread") || !strcmp(name, "_start");
}

/* Each lane has its own unwind tables, and reads them for its share of the frames. */
static void gap_marker__read_framings(size_t lane, void *self)
{
	struct gap_marker *marker = self;
	struct rule_cache *rules = &marker->delivery->builders[lane].unwinder.rules;
	const struct profile *profile = marker->profile;
	size_t count = profile->frames.len, nr_lanes = marker->delivery->nr_lanes;

	for (size_t i = count * lane / nr_lanes; i < count * (lane + 1) / nr_lanes; i++) {
		const struct frame *frame = &profile->frames.items[i];
		struct rule_key key = { frame->key.offset, frame->key.dso };

		marker->framings[i] = frame->key.dso ? IS_MAPPED : 0;
		if (frame->key.level == '.' && key.object < rules->objects->entries.len &&
		    rule_cache__lacks_frame(rules, marker->arch, key))
			marker->framings[i] |= profile__may_start_thread(profile, frame) ?
						       MAY_START_THREAD :
						       FRAMELESS;
	}
}

static bool gap_marker__any_lacks_frame(const struct gap_marker *marker)
{
	for (size_t i = 0; i < marker->profile->frames.len; i++)
		if (marker->framings[i] & (FRAMELESS | MAY_START_THREAD))
			return true;
	return false;
}

/*
 * Whether a caller is missing after a frame with this @framing, if @next is that of the frame that
 * follows. The code that starts a thread rightly has no caller, or none that is mapped.
 */
static ALWAYS_INLINE bool has_gap(uint8_t framing, uint8_t next)
{
	return (framing & FRAMELESS) | (!!(framing & MAY_START_THREAD) & !!(next & IS_MAPPED));
}

/* The running code starts no thread. */
static bool gap_marker__has_gap_at_start(const struct gap_marker *marker,
					 const struct profile_sample *sample)
{
	return has_gap(marker->framings[sample->key.frame], IS_MAPPED);
}

static bool gap_marker__has_chain(const struct gap_marker *marker,
				  const struct profile_sample *sample)
{
	const struct evlist *evlist = &marker->delivery->builders->header->evlist;

	return sample->key.callers ||
	       (sample->key.event < evlist->evsels.len &&
		attr__has_user_chain(&evlist->evsels.items[sample->key.event].attr));
}

/* Adds the stack of @marked with a cut frame in each gap that lacks one. */
static void gap_marker__mark_stack(struct gap_marker *marker, struct marked_stack_id *marked)
{
	struct stack callers = profile__stack(marker->profile, marked->key.callers);
	uint8_t framing = marked->key.has_gap_at_start ? FRAMELESS : 0;
	size_t len = 0;

	vector__reserve(&marker->callers, 2 * (size_t)callers.len + 1);
	for (size_t depth = 0; depth <= callers.len; depth++) {
		bool is_end = depth == callers.len;
		uint32_t frame = is_end ? 0 : stack__at(callers, depth);
		uint8_t next = is_end ? 0 : marker->framings[frame];

		if (has_gap(framing, next) && (is_end || frame != marker->cut_frame)) {
			if (len == depth)
				marked->innermost_gap = depth;
			marker->callers.items[len++] = marker->cut_frame;
		}
		if (!is_end)
			marker->callers.items[len++] = frame;
		framing = next;
	}
	if (len > callers.len)
		marked->callers = marker->profile->stacks.len +
				  stack_table__add(&marker->stacks, marker->callers.items, len);
}

static void gap_marker__mark(struct gap_marker *marker, struct profile_sample *sample)
{
	struct profile *profile = marker->profile;
	struct unmarked_stack key = { sample->key.callers,
				      gap_marker__has_gap_at_start(marker, sample) };
	struct marked_stack_id *marked = hashmap__findnew(&marker->marked, &key);
	uint32_t frame = sample->key.frame;

	if (!marked->callers)
		gap_marker__mark_stack(marker, marked);
	if (!marked->callers)
		return;
	if (marked->innermost_gap)
		frame = stack__at(profile__stack(profile, key.callers), marked->innermost_gap - 1);
	marker->gaps[profile->frames.items[frame].key.dso] += sample->cost.samples;
	sample->key.callers = marked->callers;
}

/* Few stacks have a gap. The threads look for those side by side, and mark them in turn. */
static void gap_marker__scan(size_t job, void *self)
{
	struct gap_marker *marker = self;
	const struct profile *profile = marker->profile;
	size_t end = min((job + 1) * SAMPLES_PER_JOB, profile->samples.len);
	const uint8_t *framings = marker->framings;
	VECTOR(struct profile_sample *) with_gaps = { 0 };
	uint64_t nr_samples = 0;

	for (size_t i = job * SAMPLES_PER_JOB; i < end; i++) {
		struct profile_sample *sample = &profile->samples.items[i];
		struct stack callers = profile__stack(profile, sample->key.callers);
		bool found = gap_marker__has_gap_at_start(marker, sample);
		uint8_t framing = 0;

		if (i + LOOKAHEAD < end)
			stack_table__prefetch(&profile->stacks, sample[LOOKAHEAD].key.callers);
		if (!gap_marker__has_chain(marker, sample))
			continue;
		for (size_t depth = 0; depth < callers.len; depth++) {
			uint8_t next = framings[stack__at(callers, depth)];

			found |= has_gap(framing, next);
			framing = next;
		}
		if (found || has_gap(framing, 0))
			vector__push(&with_gaps, sample);
		nr_samples += sample->cost.samples;
	}
	turns__wait(&marker->turns, job);
	vector__for_each(&with_gaps, sample)
		gap_marker__mark(marker, *sample);
	marker->nr_samples += nr_samples;
	turns__pass(&marker->turns);
	vector__exit(&with_gaps);
}

static void gap_marker__warn(const struct gap_marker *marker)
{
	struct profile *profile = marker->profile;
	uint64_t total = 0;
	size_t most = 0;

	for (size_t dso = 0; dso < profile->dsos.len; dso++) {
		total += marker->gaps[dso];
		if (marker->gaps[dso] > marker->gaps[most])
			most = dso;
	}
	if (!total || total * 100 < marker->nr_samples * MIN_WARNED_PERCENT)
		return;
	strlist__printf(&profile->warnings,
			"%s: %.2f%% of the stacks lack a caller, because code has no frame pointer "
			"(%s in %s). Record with --call-graph dwarf, or build with "
			"-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer",
			profile->path, 100.0 * (double)total / (double)marker->nr_samples,
			marker->gaps[most] == total ? "all" : "most often",
			profile__string(profile, profile->dsos.items[most].name));
}

void profile__mark_gaps(struct profile *profile, struct delivery *delivery)
{
	const struct perf_header *header = delivery->builders->header;
	const struct arch *arch = arch__find(header->env.arch, 0);

	/* The tables of other processors do not say whether the frame pointer is set up. */
	if (!arch || arch->elf_machine != EM_X86_64 ||
	    !evlist__follows_frame_pointers(&header->evlist))
		return;

	AUTO_FREE uint8_t *framings = xcalloc(profile->frames.len + 1, sizeof(*framings));
	AUTO_FREE uint64_t *gaps = xcalloc(profile->dsos.len, sizeof(*gaps));
	struct gap_marker marker = { profile, delivery, arch, framings, TURNS_INIT, .gaps = gaps };

	parallel_for(delivery->nr_lanes, delivery->nr_lanes, gap_marker__read_framings, &marker);
	if (!gap_marker__any_lacks_frame(&marker))
		return;
	marker.cut_frame = hashmap__id(&profile->frames, &CUT_FRAME);
	parallel_for(profile->samples.len / SAMPLES_PER_JOB + 1, delivery->nr_lanes,
		     gap_marker__scan, &marker);
	stack_table__append(&profile->stacks, &marker.stacks);
	gap_marker__warn(&marker);
	vector__exit(&marker.callers);
	vector__exit(&marker.stacks);
	hashmap__exit(&marker.marked);
}
