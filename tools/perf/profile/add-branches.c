// SPDX-License-Identifier: GPL-2.0
#include "profile/add-branches.h"

/* No processor keeps more. It bounds the search for loops. */
enum { MAX_STREAM_BRANCHES = 128 };

#define BRANCHES_OF_ONE_KIND                                                                     \
	(PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_ANY_RETURN | PERF_SAMPLE_BRANCH_CALL | \
	 PERF_SAMPLE_BRANCH_IND_CALL | PERF_SAMPLE_BRANCH_IND_JUMP | PERF_SAMPLE_BRANCH_COND |   \
	 PERF_SAMPLE_BRANCH_CALL_STACK)

/* Finds the frames of one sample's addresses. */
struct frame_finder {
	struct profile *profile;
	const struct branch_source *source;
	struct mapping mapping; /* That of the previous address, as is the level. */
	uint32_t level;
};

/* A branch may cross into the kernel, and its record does not say so. */
static void frame_finder__move(struct frame_finder *finder, uint64_t address)
{
	uint64_t time = finder->source->sample->time;

	if (finder->mapping.object && mapping__covers(&finder->mapping, address, time))
		return;
	finder->mapping = space__find(finder->source->user, address, time);
	finder->level = '.';
	if (finder->mapping.object)
		return;
	finder->mapping = space__find(finder->source->kernel, address, time);
	if (finder->mapping.object)
		finder->level = 'k';
}

/* All addresses that nothing is mapped at make one frame. */
static uint32_t frame_finder__frame(struct frame_finder *finder, uint64_t address)
{
	frame_finder__move(finder, address);

	struct frame_key key = { finder->mapping.object ? address - finder->mapping.bias : 0,
				 finder->mapping.object, finder->level };

	return hashmap__id(&finder->profile->frames, &key);
}

/* The oldest branch ends a block too, but where that started is not recorded. */
static void frame_finder__add_blocks(struct frame_finder *finder)
{
	const struct branch_source *source = finder->source;
	const struct sample_parts *parts = source->sample->parts;

	for (size_t i = parts->nr_branches - 1; i; i--) {
		uint64_t start = parts->branches[i].to, end = parts->branches[i - 1].from;
		uint16_t cycles = parts->branches[i - 1].cycles;

		if (!cycles || start > end)
			continue;

		struct profile_block_key key = { source->sample->evsel, source->labels,
						 frame_finder__frame(finder, start),
						 frame_finder__frame(finder, end) };

		timing__add(&hashmap__findnew(&finder->profile->branches->blocks, &key)->timing,
			    &(struct timing){ 1, cycles, { cycles } });
	}
}

static bool same_branches(const struct branch *a, const struct branch *b, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (a[i].from != b[i].from || a[i].to != b[i].to)
			return false;
	return true;
}

/* What is left of @len branches if their last few only repeat those before them. */
static size_t without_repeat(const struct branch *branches, size_t len)
{
	for (size_t turn = 1; turn <= len / 2; turn++)
		if (same_branches(branches + len - turn, branches + len - 2 * turn, turn))
			return len - turn;
	return len;
}

/* A loop keeps its latest turn only, so that a stream does not depend on how often it went round.
 */
static void frame_finder__add_stream(struct frame_finder *finder)
{
	const struct sample *sample = finder->source->sample;
	struct branches *branches = finder->profile->branches;
	struct branch kept[MAX_STREAM_BRANCHES];
	uint32_t frames[2 * MAX_STREAM_BRANCHES];
	struct timing timing = { .count = 1 };
	size_t len = 0;

	for (size_t i = 0; i < sample->parts->nr_branches && i < MAX_STREAM_BRANCHES; i++) {
		kept[len] = sample->parts->branches[i];
		len = without_repeat(kept, len + 1);
	}
	for (size_t i = 0; i < len; i++) {
		frames[2 * i] = frame_finder__frame(finder, kept[i].to);
		frames[2 * i + 1] = frame_finder__frame(finder, kept[i].from);
		timing.cycles += kept[i].cycles;
	}

	struct profile_stream_key key = {
		sample->evsel, finder->source->labels, frame_finder__frame(finder, sample->ip),
		pool__add(&branches->paths, frames, 2 * len * sizeof(*frames))
	};

	timing__add(&hashmap__findnew(&branches->streams, &key)->timing, &timing);
}

static bool evsel__has_every_branch(const struct evsel *evsel)
{
	uint64_t kinds = evsel->attr.branch_sample_type;

	return kinds & PERF_SAMPLE_BRANCH_ANY || !(kinds & BRANCHES_OF_ONE_KIND);
}

void profile__add_branches(struct profile *profile, unsigned int needs,
			   const struct branch_source *source)
{
	struct frame_finder finder = { .profile = profile, .source = source };

	if (!source->sample->parts || !source->sample->parts->nr_branches)
		return;
	profile->branches = profile->branches ?: xcalloc(1, sizeof(*profile->branches));
	if (needs & NEED_STREAMS)
		frame_finder__add_stream(&finder);
	if (needs & NEED_BLOCKS && evsel__has_every_branch(source->evsel)) {
		profile->branches->consecutive = true;
		frame_finder__add_blocks(&finder);
	}
}

int profile__check_branches(const struct profile *profile, unsigned int needs, struct error *err)
{
	const char *lack = NULL, *remedy = "";

	if (!(needs & NEED_BRANCHES))
		return 0;
	if (!profile->branches) {
		lack = "no sample has a branch stack";
	} else if (needs & NEED_BLOCKS && !profile->branches->consecutive) {
		lack = "its branch stacks hold only some kinds of branch";
	} else if (needs & NEED_BLOCKS && !profile->branches->blocks.len) {
		lack = "its branch stacks have no cycle counts";
		remedy = " on a processor that counts them, such as Intel's since Skylake; "
			 "--stream works without them";
	}
	if (!lack)
		return 0;
	return error__set(
		err, -ENODATA, "%s: %s, so %s cannot use it. Record with perf record -b%s",
		profile->path, lack, needs & NEED_BLOCKS ? "-c cycles" : "--stream", remedy);
}
