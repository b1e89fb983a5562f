// SPDX-License-Identifier: GPL-2.0
/* A profile's unit may follow its samples, so they are weighed only when the profile ends. */
#include "formats/json/speedscope-file.h"

#include <math.h>

#include "formats/json/walk.h"
#include "session/limits.h"

/*
 * Events have no sampling noise, but the times between them still vary from run to run, and many
 * were made from samples. A span counts as if it had been sampled with a period of its own length,
 * held between these two, in nanoseconds.
 */
#define SHORTEST_PERIOD 1e6
#define LONGEST_PERIOD 1e7

enum part {
	TOP = JSON_FILE + 1,
	SHARED,
	FRAMES,
	FRAME,
	FRAME_NAME,
	FRAME_FILE,
	FRAME_LINE,
	FRAME_COLUMN,
	PROFILES,
	PROFILE,
	PROFILE_NAME,
	UNIT,
	END_VALUE,
	SAMPLES,
	SAMPLE,
	SAMPLE_FRAME,
	WEIGHTS,
	WEIGHT,
	EVENTS,
	EVENT,
	EVENT_TYPE,
	EVENT_TIME,
	EVENT_FRAME,
};

static const struct json_rule rules[] = {
	{ SAMPLE, NULL, JSON_NUMBER, SAMPLE_FRAME },
	{ SAMPLES, NULL, JSON_ARRAY, SAMPLE },
	{ WEIGHTS, NULL, JSON_NUMBER, WEIGHT },
	{ EVENTS, NULL, JSON_OBJECT, EVENT },
	{ EVENT, "type", JSON_STRING, EVENT_TYPE },
	{ EVENT, "at", JSON_NUMBER, EVENT_TIME },
	{ EVENT, "frame", JSON_NUMBER, EVENT_FRAME },
	{ JSON_FILE, NULL, JSON_OBJECT, TOP },
	{ TOP, "shared", JSON_OBJECT, SHARED },
	{ TOP, "profiles", JSON_ARRAY, PROFILES },
	{ SHARED, "frames", JSON_ARRAY, FRAMES },
	{ FRAMES, NULL, JSON_OBJECT, FRAME },
	{ FRAME, "name", JSON_STRING, FRAME_NAME },
	{ FRAME, "file", JSON_STRING, FRAME_FILE },
	{ FRAME, "line", JSON_NUMBER, FRAME_LINE },
	{ FRAME, "col", JSON_NUMBER, FRAME_COLUMN },
	{ PROFILES, NULL, JSON_OBJECT, PROFILE },
	{ PROFILE, "name", JSON_STRING, PROFILE_NAME },
	{ PROFILE, "unit", JSON_STRING, UNIT },
	{ PROFILE, "endValue", JSON_NUMBER, END_VALUE },
	{ PROFILE, "samples", JSON_ARRAY, SAMPLES },
	{ PROFILE, "weights", JSON_ARRAY, WEIGHTS },
	{ PROFILE, "events", JSON_ARRAY, EVENTS },
};

static const struct speedscope_unit {
	const char *name;
	enum speedscope_quantity quantity;
	double scale;
} units[] = {
	{ "none", OF_COUNTS, 1 },	  { "bytes", OF_BYTES, 1 },
	{ "nanoseconds", OF_TIME, 1 },	  { "microseconds", OF_TIME, 1e3 },
	{ "milliseconds", OF_TIME, 1e6 }, { "seconds", OF_TIME, 1e9 },
};

/* A node in the tree of an evented profile's calls. Its number is its index plus one. */
struct evented_call {
	struct evented_call_key {
		uint32_t parent, frame;
	} key;
	uint32_t stack; /* 0 until it is needed. */
};

/* The profile that is being read. */
struct open_profile {
	struct speedscope_thread thread;
	const struct speedscope_unit *unit;
	/* The samples, or the spans between events: the stack and the weight of each. */
	VECTOR(uint32_t) stacks;
	VECTOR(double) weights;
	uint32_t call; /* The innermost that is open, or 0. */
	long double now, end;
};

struct speedscope_parser {
	struct speedscope_file *file;
	struct builder *builder;
	struct open_profile profile;
	HASHMAP(struct evented_call) calls;
	VECTOR(uint32_t) stack;
	uint64_t frames_left;
	struct speedscope_event {
		char type;
		bool has_time, has_frame;
		uint32_t frame;
		long double time;
	} event;
	bool frame_has_name;
};

static void open_profile__reset(struct open_profile *profile)
{
	vector__exit(&profile->stacks);
	vector__exit(&profile->weights);
	*profile = (struct open_profile){ 0 };
}

static void speedscope_parser__exit(struct speedscope_parser *parser)
{
	open_profile__reset(&parser->profile);
	hashmap__exit(&parser->calls);
	vector__exit(&parser->stack);
}

/* Empties parser->stack into the file's stacks. */
static uint32_t speedscope_parser__take_stack(struct speedscope_parser *parser)
{
	size_t size = parser->stack.len * sizeof(*parser->stack.items);

	parser->stack.len = 0;
	return pool__add(&parser->file->stacks, parser->stack.items, size);
}

static const char *speedscope_parser__list_callers(struct speedscope_parser *parser, uint32_t call)
{
	const struct evented_call *calls = parser->calls.items;
	size_t depth = 0;

	for (uint32_t at = call; at; at = calls[at - 1].key.parent)
		depth++;
	if (depth > MAX_STACK_DEPTH)
		return TOO_DEEP;
	if (depth > parser->frames_left)
		return TOO_MANY_FRAMES;
	parser->frames_left -= depth;
	vector__reserve(&parser->stack, depth);
	parser->stack.len = depth;
	for (uint32_t at = call; at; at = calls[at - 1].key.parent)
		parser->stack.items[--depth] = calls[at - 1].key.frame;
	parser->calls.items[call - 1].stack = speedscope_parser__take_stack(parser);
	return NULL;
}

/* Charges the time up to @time to the open call. Time outside of all calls is nobody's. */
static const char *speedscope_parser__advance(struct speedscope_parser *parser, long double time)
{
	struct open_profile *profile = &parser->profile;
	double span = (double)(time - profile->now);
	const char *fault = NULL;

	if (span < 0 && profile->thread.is_evented)
		return "its events are not in the order of time";
	profile->thread.is_evented = true;
	profile->now = time;
	if (!profile->call || !span)
		return NULL;
	if (!parser->calls.items[profile->call - 1].stack)
		fault = speedscope_parser__list_callers(parser, profile->call);
	vector__push(&profile->stacks, parser->calls.items[profile->call - 1].stack);
	vector__push(&profile->weights, span);
	return fault;
}

static const char *speedscope_parser__end_event(struct speedscope_parser *parser)
{
	const struct speedscope_event *event = &parser->event;
	uint32_t *call = &parser->profile.call;
	struct evented_call_key key = { *call, event->frame };

	if (!event->has_time || !event->has_frame || (event->type != 'O' && event->type != 'C'))
		return "an event lacks its time, its frame or a type of 'O' or 'C'";

	const char *fault = speedscope_parser__advance(parser, event->time);

	if (event->type == 'O')
		*call = hashmap__id(&parser->calls, &key) + 1;
	else if (*call && parser->calls.items[*call - 1].key.frame == event->frame)
		*call = parser->calls.items[*call - 1].key.parent;
	else
		return fault ?: "an event closes a frame that is not the innermost open one";
	return fault;
}

static void speedscope_file__add(struct speedscope_file *file, uint32_t stack, double weight)
{
	const struct speedscope_thread *thread = vector__last(&file->threads);
	struct speedscope_sum_key key = { file->threads.len - 1, stack };
	struct speedscope_sum *sum = hashmap__findnew(&file->sums, &key);
	double period = weight;

	if (thread->quantity != OF_TIME)
		file->has_fractions |= weight != floor(weight);
	else if (thread->is_evented)
		period = fmin(fmax(weight, SHORTEST_PERIOD), LONGEST_PERIOD);
	file->has_single_count |= thread->quantity == OF_COUNTS && weight == 1;
	sum->weight += weight;
	sum->samples += weight / period;
	sum->squares += weight * period;
}

static const char *speedscope_parser__end_profile(struct speedscope_parser *parser)
{
	struct open_profile *profile = &parser->profile;
	const char *fault = NULL;

	if (!profile->unit)
		return "a profile has no unit";
	/* A profiler that was stopped in the middle of a call leaves it open. */
	if (profile->call && profile->end > profile->now)
		fault = speedscope_parser__advance(parser, profile->end);
	if (profile->stacks.len != profile->weights.len)
		return "it does not have one weight for each sample";
	profile->thread.quantity = profile->unit->quantity;
	vector__push(&parser->file->threads, profile->thread);
	for (size_t i = 0; i < profile->stacks.len; i++)
		if (profile->weights.items[i])
			speedscope_file__add(parser->file, profile->stacks.items[i],
					     profile->weights.items[i] * profile->unit->scale);
	open_profile__reset(profile);
	return fault;
}

static const char *open_profile__set_unit(struct open_profile *profile, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (!strcmp(units[i].name, name))
			profile->unit = &units[i];
	return profile->unit ? NULL : "a profile's unit is none that speedscope defines";
}

static void speedscope_parser__describe_frame(struct speedscope_parser *parser, enum part part,
					      const struct json_value *value)
{
	struct json_frame *frame = vector__last(&parser->file->frames);
	uint32_t position = value->number >= 1 && value->number <= INT32_MAX ? value->number : 0;

	parser->frame_has_name |= part == FRAME_NAME;
	if (part == FRAME_NAME)
		frame->name = builder__string(parser->builder, value->text);
	else if (part == FRAME_FILE)
		frame->file = builder__script(parser->builder, value->text);
	else if (part == FRAME_LINE)
		frame->line = position;
	else
		frame->column = position;
}

static const char *speedscope_parser__enter(void *context, int part, const struct json_value *value)
{
	struct speedscope_parser *parser = context;
	struct open_profile *profile = &parser->profile;
	uint32_t index;

	switch (part) {
	case FRAME:
		vector__push(&parser->file->frames, { 0 });
		parser->frame_has_name = false;
		break;
	case FRAME_NAME ... FRAME_COLUMN:
		speedscope_parser__describe_frame(parser, part, value);
		break;
	case PROFILE_NAME:
		profile->thread.name = builder__string(parser->builder, value->text);
		break;
	case UNIT:
		return open_profile__set_unit(profile, value->text);
	case END_VALUE:
		profile->end = value->number;
		break;
	case SAMPLE_FRAME:
		if (!json_value__index(value, &index))
			return "a sample's frame is not an index";
		vector__push(&parser->stack, index);
		return parser->stack.len > MAX_STACK_DEPTH ? TOO_DEEP : NULL;
	case WEIGHT:
		vector__push(&profile->weights, (double)value->number);
		return value->number < 0 ? "a weight is negative" : NULL;
	case EVENT:
		parser->event = (struct speedscope_event){ 0 };
		break;
	case EVENT_TYPE:
		parser->event.type = *value->text;
		break;
	case EVENT_TIME:
		parser->event.time = value->number;
		parser->event.has_time = true;
		break;
	case EVENT_FRAME:
		parser->event.has_frame = json_value__index(value, &parser->event.frame);
		break;
	default:
		break;
	}
	return NULL;
}

static const char *speedscope_parser__leave(void *context, int part)
{
	struct speedscope_parser *parser = context;

	if (part == EVENT)
		return speedscope_parser__end_event(parser);
	if (part == PROFILE)
		return speedscope_parser__end_profile(parser);
	if (part == SAMPLE)
		vector__push(&parser->profile.stacks, speedscope_parser__take_stack(parser));
	return part == FRAME && !parser->frame_has_name ? "a frame has no name" : NULL;
}

static const struct json_format format = { "speedscope profile", rules, ARRAY_SIZE(rules),
					   speedscope_parser__enter, speedscope_parser__leave };

int speedscope_file__refuse(const struct load_job *job, const char *fault, struct error *err)
{
	return json_format__refuse(&format, job->input->path, fault, err);
}

int speedscope_file__parse(struct speedscope_file *file, struct builder *builder,
			   struct load_job *job, struct error *err)
{
	CLEANUP(speedscope_parser__exit)
	struct speedscope_parser parser = {
		.file = file,
		.builder = builder,
		.frames_left = load_job__frame_limit(job),
	};

	return json_format__walk(&format, &parser, job, err);
}

void speedscope_file__exit(struct speedscope_file *file)
{
	vector__exit(&file->frames);
	vector__exit(&file->threads);
	pool__exit(&file->stacks);
	hashmap__exit(&file->sums);
}
