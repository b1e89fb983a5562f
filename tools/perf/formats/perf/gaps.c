// SPDX-License-Identifier: GPL-2.0
#include "formats/perf/gaps.h"

#include <elf.h>

/* Even with frame pointers, a function has no frame in its first and last instructions. */
enum { MIN_WARNED_PERCENT = 5 };

enum framing { HAS_FRAME, FRAMELESS, MAY_START_THREAD };

struct gap_marker {
	struct profile *profile;
	uint8_t *framings; /* By frame. */
	uint32_t cut_frame;
	VECTOR(uint32_t) callers;
	struct stack_index marked;
	uint64_t *gaps; /* By dso: the samples whose innermost gap follows its code. */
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

/* Returns whether any frame lacks a frame pointer. */
static bool gap_marker__read_framings(struct gap_marker *marker, struct rule_cache *rules,
				      const struct arch *arch)
{
	const struct profile *profile = marker->profile;
	bool found = false;

	for (size_t i = 0; i < profile->frames.len; i++) {
		const struct frame *frame = &profile->frames.items[i];
		struct rule_key key = { frame->key.offset, frame->key.dso };

		if (frame->key.level != '.' || key.object >= rules->objects->entries.len ||
		    !rule_cache__lacks_frame(rules, arch, key))
			continue;
		marker->framings[i] =
			profile__may_start_thread(profile, frame) ? MAY_START_THREAD : FRAMELESS;
		found = true;
	}
	return found;
}

/* Whether a caller is missing between @frame and the one at @next. Depth 0 starts no thread. */
static bool gap_marker__has_gap(const struct gap_marker *marker, uint32_t frame,
				struct stack callers, size_t next)
{
	if (likely(marker->framings[frame] == HAS_FRAME))
		return false;
	if (marker->framings[frame] == FRAMELESS || !next)
		return true;
	return next < callers.len &&
	       marker->profile->frames.items[stack__at(callers, next)].key.dso;
}

static void gap_marker__mark(struct gap_marker *marker, struct profile_sample *sample)
{
	struct profile *profile = marker->profile;
	struct stack callers = profile__stack(profile, sample->key.callers);
	size_t copied = 0;

	marker->callers.len = 0;
	marker->nr_samples += sample->cost.samples;
	for (size_t next = 0; next <= callers.len; next++) {
		uint32_t frame = next ? stack__at(callers, next - 1) : sample->key.frame;

		if (!gap_marker__has_gap(marker, frame, callers, next) ||
		    (next < callers.len && stack__at(callers, next) == marker->cut_frame))
			continue;
		if (!marker->callers.len)
			marker->gaps[profile->frames.items[frame].key.dso] += sample->cost.samples;
		while (copied < next)
			vector__push(&marker->callers, stack__at(callers, copied++));
		vector__push(&marker->callers, marker->cut_frame);
	}
	if (!marker->callers.len)
		return;
	while (copied < callers.len)
		vector__push(&marker->callers, stack__at(callers, copied++));
	sample->key.callers = stack_index__add(&marker->marked, &profile->stacks,
					       marker->callers.items, marker->callers.len);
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

void profile__mark_gaps(struct profile *profile, struct unwinder *unwinder)
{
	const struct evlist *evlist = &unwinder->header->evlist;
	const struct arch *arch = arch__find(unwinder->header->env.arch, 0);

	/* The tables of other processors do not say whether the frame pointer is set up. */
	if (!arch || arch->elf_machine != EM_X86_64 || !evlist__follows_frame_pointers(evlist))
		return;

	AUTO_FREE uint8_t *framings = xcalloc(profile->frames.len + 1, sizeof(*framings));
	AUTO_FREE uint64_t *gaps = xcalloc(profile->dsos.len, sizeof(*gaps));
	struct gap_marker marker = { profile, framings, .gaps = gaps };

	if (!gap_marker__read_framings(&marker, &unwinder->rules, arch))
		return;
	marker.cut_frame = hashmap__id(&profile->frames, &CUT_FRAME);
	vector__for_each(&profile->samples, sample) {
		uint32_t event = sample->key.event;

		if (sample->key.callers ||
		    (event < evlist->evsels.len &&
		     attr__has_user_chain(&evlist->evsels.items[event].attr)))
			gap_marker__mark(&marker, sample);
	}
	gap_marker__warn(&marker);
	vector__exit(&marker.callers);
	stack_index__exit(&marker.marked);
}
