/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One run, reduced to weighted stacks: all that the layers after this one see of an input.
 * Its parts refer to each other by index, and to text by its id in `strings`.
 */
#pragma once

#include "lib/pool.h"
#include "lib/strlist.h"
#include "machine/object.h"
#include "profile/branches.h"
#include "profile/coverage.h"
#include "profile/stack-table.h"
#include "symbol/dso.h"

/* The parts that a loader fills only on request. What is not asked for is 0. */
enum profile_need {
	NEED_DSO = 1 << 0,
	NEED_SYMBOL = 1 << 1, /* Implies NEED_DSO. */
	NEED_COMM = 1 << 2,
	NEED_THREAD = 1 << 3,
	NEED_CPU = 1 << 4,
	NEED_LINE = 1 << 5, /* Each frame's source locations. Implies NEED_SYMBOL. */
	NEED_INLINE = 1 << 6, /* The same, with those of inlined functions. */
	NEED_FIELDS = 1 << 7, /* The tracepoint fields that load_opts names. */
	NEED_STACK = 1 << 8, /* Each sample's callers. Implies NEED_SYMBOL. */
	NEED_BLOCKS = 1 << 12, /* These two fill `branches`. They imply NEED_SYMBOL. */
	NEED_STREAMS = 1 << 13,
	NEED_BRANCHES = NEED_BLOCKS | NEED_STREAMS,
};

/* Beside those parts, what an input of another format may not tell. */
enum {
	LACKS_LEVELS = 1 << 30, /* Which code is the kernel's. */
	LACKS_EXCLUSIONS = 1 << 29, /* Whether its events left any out. */
};

struct cost {
	uint64_t samples, period;
	double squares; /* The sum of the squared periods, for the sampling variance. */
};

static inline void cost__add(struct cost *sum, const struct cost *cost)
{
	sum->samples += cost->samples;
	sum->period += cost->period;
	sum->squares += cost->squares;
}

/* Where an event is counted and not sampled, each occurrence is a sample without variance. */
static inline struct cost cost__exact(uint64_t count)
{
	return (struct cost){ count, count, 0 };
}

enum { EXCLUDES_USER = 1, EXCLUDES_KERNEL = 2 };

/* The exclusion that would have dropped a sample with this mark; see struct frame_key. */
static inline uint8_t level__exclusion(uint32_t level)
{
	return level == '.' || level == 'u' ? EXCLUDES_USER : EXCLUDES_KERNEL;
}

/* The names of the derived events. */
#define WALL_CLOCK_EVENT "wall-clock"
#define OFF_CPU_EVENT "off-cpu"
/* Their time that has no stack goes to one of these. Each is both a dso and its only function. */
#define BLOCKED_NAME "[blocked]"
#define PREEMPTED_NAME "[preempted]"
#define UNSAMPLED_NAME "[unsampled]"

struct profile_event {
	uint32_t name; /* As recorded: cycles:u, cpu_core/cycles/P, sched:sched_switch. */
	/* What it counts, however it was spelled: equal text pairs. 0 if that is not known. */
	uint32_t counts;
	uint32_t unit; /* Of its periods: nanoseconds, cycles, events. */
	uint32_t core_kind; /* On a hybrid processor, such as cpu_atom; else 0. */
	uint8_t excludes;
	uint8_t decimals; /* With 2, a period of 150 stands for 1.5. */
	bool estimated; /* The input had no sample counts, so samples and squares are guesses. */
	bool exact; /* Counted, not sampled. Each cost has one sample at least, and no squares. */
	bool derived; /* It was not recorded, but worked out from the switches between threads. */
	bool dummy; /* It only carries the side band, and never has samples. */
	bool is_default; /* pprof's default sample type, taken where only one event can be. */
	struct event_coverage coverage;
};

struct profile_dso {
	enum object_kind kind;
	uint32_t name, path;
	struct build_id build_id;
	struct file_id file; /* The ELF file that named its functions, if one did. */
};

/* What a function is made of. All zeros if that is not known. */
struct function_code {
	uint64_t hash; /* Of its instructions, without addresses. */
	uint64_t callees; /* A hash of the names of what it calls. */
	uint32_t nr_instructions;
	bool calls_unnamed;
};

/*
 * How a function stands among all the others of its binary, sampled or not. A twin has the same
 * code, and a sibling has the same name but for a counter.
 */
struct function_kin {
	uint32_t nr_siblings, rank; /* With itself, and from 1. Both 0 if it has no counter. */
	bool has_twin, has_twin_sibling;
};

struct function {
	struct function_key {
		uint64_t start; /* An offset in its dso, or INLINED_START. */
		uint32_t dso;
		uint32_t name; /* Raw, so still mangled. 0 if only its extent is known. */
		uint32_t unit; /* The source file of a local symbol, where that is known. */
		uint32_t first_line; /* Only for inlined ones, which have no start to differ in. */
	} key;
	uint64_t shape; /* See struct function_text. Only where the profile is stored. */
	uint64_t nr_calls; /* How often it was called in this run, if the profile has_calls. */
	uint32_t file, first_line; /* Where it is defined. With NEED_LINE or NEED_INLINE. */
	uint32_t alias; /* The name that its inlined copies have, if that is not mangled. */
	uint32_t other_names; /* Those that its binary has for the same address, one a line. */
	uint32_t size; /* In bytes; 0 unless it comes from an ELF file. */
	struct function_code code; /* These two only in a profile that is or will be stored. */
	struct function_kin kin;
	bool has_namesake; /* It is static, and its dso has another of its name, sampled or not. */
};

#define NO_FUNCTION UINT32_MAX
#define INLINED_START UINT64_MAX

/* A place in the source. File and line are 0 where they are not known. */
struct source_location {
	uint32_t function, file, line;
};

struct frame {
	struct frame_key {
		uint64_t offset; /* As enum object_kind defines it. 0 without NEED_SYMBOL. */
		uint32_t dso;
		uint32_t level; /* perf's mark: '.' user, 'k' kernel, 'H' hypervisor. */
	} key;
	uint32_t function; /* NO_FUNCTION for code without a symbol. */
	uint32_t source_locations; /* An id in `source_locations`; 0 without debug information. */
};

struct frames {
	struct frame *items;
	size_t len, capacity;
	struct hash_index index;
};

/* The outermost frame of a stack that stops early. Its function has this name. */
#define CUT_FRAME ((struct frame_key){ .offset = UINT64_MAX, .level = '.' })
#define CUT_NAME "[truncated]"

struct profile_thread {
	int32_t pid, tid;
	uint32_t comm; /* The last that it had. */
	uint64_t first_seen; /* The time of its first sample. */
};

struct labels {
	uint32_t comm; /* At the time of the sample. */
	uint32_t thread;
	int32_t cpu; /* -1 if it was not recorded. */
	uint32_t fields; /* An id in `field_values`. */
};

/* The sum of the samples that agree in all that was asked for. */
struct profile_sample {
	struct sample_key {
		uint32_t event, labels;
		uint32_t frame; /* The code that was running. */
		uint32_t callers; /* An id in `stacks`. */
	} key;
	struct cost cost;
};

/*
 * In an input that has calls and no stacks: what one function's calls of another cost, inclusively.
 * Where the input tells, calls of a function that are nested in another call of it are part of
 * the outermost one, and make no calls of their own. So a function's inclusive cost is the sum of
 * the entries that have it as their caller.
 */
struct profile_call {
	struct profile_call_key {
		uint32_t event, labels;
		uint32_t caller, callee; /* Frames. */
	} key;
	uint64_t period;
};

/* The callee that stands for the caller's own code, and for the nested calls that it makes. */
#define NO_CALLEE UINT32_MAX

struct inlined_name {
	struct inlined_key {
		uint32_t frame, name;
	} key;
};

struct profile {
	char *path;
	struct symbol_opts symbols; /* A shallow copy, for opening its dsos again. */
	bool is_named; /* It came with its names, so its dsos are never opened. */
	HASHMAP(struct inlined_name)
	inlined; /* If so, and it has no source locations: what they would name. */
	struct pool strings;
	VECTOR(struct profile_event) events; /* In the recording's order. */
	VECTOR(struct profile_dso) dsos; /* Several may have one name. */
	HASHMAP(struct function) functions;
	struct frames frames;
	struct stack_table stacks; /* Two may be equal. */
	/* Arrays of source_location: the innermost inlined function, out to the frame's own. */
	struct pool source_locations;
	VECTOR(struct profile_thread) threads;
	struct pool field_values; /* Arrays of string ids, one for each of load_opts.fields. */
	size_t nr_fields;
	VECTOR(struct labels) labels; /* Two may be equal. */
	VECTOR(struct profile_sample) samples; /* Two may have the same key. */
	HASHMAP(struct profile_call) calls; /* If it has_call_graph. */
	struct branches *branches; /* NULL unless it was asked for and a sample had any. */

	unsigned int lacks; /* The parts that its input does not have, needed or not. */
	uint64_t duration; /* Nanoseconds from the first sample to the last; 0 if unknown. */
	uint64_t lost; /* Samples that the kernel had to drop. */
	struct run_coverage coverage;
	bool lacks_addresses; /* The offsets of its frames only tell them apart. */
	bool has_call_graph; /* It lacks NEED_STACK, but `calls` gives inclusive costs. */
	bool has_calls; /* Its functions know how often they were called. */
	bool complete; /* False if the input was cut short or never finished. */
	struct strlist warnings; /* Each names the input and says what to do. */
};

struct profile *profile__new(const char *path);
void profile__delete(struct profile *profile); /* Accepts NULL. */
DEFINE_SCOPED(profile)

struct profiles {
	struct profile **items;
	size_t len, capacity;
};

void profiles__exit(struct profiles *profiles);

static inline const char *profile__string(const struct profile *profile, uint32_t id)
{
	return pool__string(&profile->strings, id);
}

static inline bool profile__is_named(const struct profile *profile, const struct frame *frame)
{
	return frame->function != NO_FUNCTION && profile->functions.items[frame->function].key.name;
}

/* Code without a line is still known to be in the file of its function. */
static inline uint32_t profile__file_of(const struct profile *profile,
					const struct source_location *location)
{
	return location->file ?: profile->functions.items[location->function].file;
}

static inline struct stack profile__stack(const struct profile *profile, uint32_t id)
{
	return stack_table__get(&profile->stacks, id);
}
