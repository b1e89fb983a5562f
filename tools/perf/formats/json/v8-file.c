// SPDX-License-Identifier: GPL-2.0
/*
 * Today's layout lists its "nodes", which refer to each other by id, and counts lines from 0 and
 * time in microseconds. The old one nests them under "head", counts lines from 1, and gives its
 * start and end in seconds.
 */
#include "formats/json/v8-file.h"

#include "formats/json/walk.h"

#define YEAR_2020 1577836800e6 /* In microseconds since 1970. */

enum part {
	TOP = JSON_FILE + 1,
	START_TIME,
	END_TIME,
	SAMPLES,
	SAMPLE,
	DELTAS,
	DELTA,
	TIMESTAMPS,
	TIMESTAMP,
	NODES,
	NODE,
	OLD_NODE,
	OLD_CHILDREN,
	ID,
	PARENT,
	CHILDREN,
	CHILD,
	HIT_COUNT,
	CALL_FRAME,
	NAME,
	URL,
	SCRIPT,
	LINE,
	COLUMN,
	OLD_LINE,
	OLD_COLUMN,
	TICKS_LIST,
	TICKS,
	TICKS_LINE,
	TICKS_COUNT,
};

static const struct json_rule rules[] = {
	{ SAMPLES, NULL, JSON_NUMBER, SAMPLE },
	{ DELTAS, NULL, JSON_NUMBER, DELTA },
	{ TIMESTAMPS, NULL, JSON_NUMBER, TIMESTAMP },
	{ JSON_FILE, NULL, JSON_OBJECT, TOP },
	/* The inspector's answer to Profiler.stop, if it was saved whole. */
	{ TOP, "profile", JSON_OBJECT, TOP },
	{ TOP, "startTime", JSON_NUMBER, START_TIME },
	{ TOP, "endTime", JSON_NUMBER, END_TIME },
	{ TOP, "samples", JSON_ARRAY, SAMPLES },
	{ TOP, "timeDeltas", JSON_ARRAY, DELTAS },
	{ TOP, "timestamps", JSON_ARRAY, TIMESTAMPS },
	{ TOP, "nodes", JSON_ARRAY, NODES },
	{ TOP, "head", JSON_OBJECT, OLD_NODE },
	{ NODES, NULL, JSON_OBJECT, NODE },
	{ NODE, "id", JSON_NUMBER, ID },
	{ NODE, "parent", JSON_NUMBER, PARENT },
	{ NODE, "children", JSON_ARRAY, CHILDREN },
	{ NODE, "hitCount", JSON_NUMBER, HIT_COUNT },
	{ NODE, "callFrame", JSON_OBJECT, CALL_FRAME },
	{ NODE, "positionTicks", JSON_ARRAY, TICKS_LIST },
	{ CHILDREN, NULL, JSON_NUMBER, CHILD },
	{ CALL_FRAME, "functionName", JSON_STRING, NAME },
	{ CALL_FRAME, "url", JSON_STRING, URL },
	{ CALL_FRAME, "scriptId", JSON_STRING, SCRIPT },
	{ CALL_FRAME, "scriptId", JSON_NUMBER, SCRIPT },
	{ CALL_FRAME, "lineNumber", JSON_NUMBER, LINE },
	{ CALL_FRAME, "columnNumber", JSON_NUMBER, COLUMN },
	{ TICKS_LIST, NULL, JSON_OBJECT, TICKS },
	{ TICKS, "line", JSON_NUMBER, TICKS_LINE },
	{ TICKS, "ticks", JSON_NUMBER, TICKS_COUNT },
	{ OLD_NODE, "id", JSON_NUMBER, ID },
	{ OLD_NODE, "children", JSON_ARRAY, OLD_CHILDREN },
	{ OLD_NODE, "hitCount", JSON_NUMBER, HIT_COUNT },
	{ OLD_NODE, "functionName", JSON_STRING, NAME },
	{ OLD_NODE, "url", JSON_STRING, URL },
	{ OLD_NODE, "lineNumber", JSON_NUMBER, OLD_LINE },
	{ OLD_NODE, "columnNumber", JSON_NUMBER, OLD_COLUMN },
	{ OLD_NODE, "positionTicks", JSON_ARRAY, TICKS_LIST },
	{ OLD_CHILDREN, NULL, JSON_OBJECT, OLD_NODE },
};

/* A node, by its index, and the id of its parent or of a child. */
struct v8_link {
	uint32_t node, id;
};

struct v8_parser {
	struct v8_file *file;
	struct builder *builder;
	HASHMAP(struct {
		uint32_t key;
		uint32_t node;
	}) ids;
	VECTOR(struct v8_link) parents, children;
	uint32_t node; /* The one that is open. */
	bool node_is_empty, is_old;
	long double start, end;
};

static void v8_parser__exit(struct v8_parser *parser)
{
	hashmap__exit(&parser->ids);
	vector__exit(&parser->parents);
	vector__exit(&parser->children);
}

/* 0 for what is no position, such as the -1 of a built-in function. */
static uint32_t position(long double number)
{
	return number >= 1 && number <= INT32_MAX ? (uint32_t)number : 0;
}

static const char *v8_parser__take_index(struct v8_parser *parser, enum part part,
					 const struct json_value *value)
{
	struct v8_file *file = parser->file;
	uint32_t index;

	if (!json_value__index(value, &index))
		return "an id or a count is negative, fractional or too large";
	if (part == SAMPLE)
		vector__push(&file->samples, index);
	else if (part == PARENT)
		vector__push(&parser->parents, { parser->node, index });
	else if (part == CHILD)
		vector__push(&parser->children, { parser->node, index });
	else if (part == HIT_COUNT)
		file->nodes.items[parser->node].hit_count = index;
	else if (part == TICKS_COUNT)
		vector__last(&file->ticks)->count = index;
	else if (hashmap__find(&parser->ids, &index))
		return "two nodes have the same id";
	else
		hashmap__findnew(&parser->ids, &index)->node = parser->node;
	return NULL;
}

static void v8_parser__describe_node(struct v8_parser *parser, enum part part,
				     const struct json_value *value)
{
	struct v8_file *file = parser->file;
	struct v8_node *node = &file->nodes.items[parser->node];

	if (part == NAME) {
		node->frame.name = builder__string(parser->builder, value->text);
	} else if (part == SCRIPT) {
		node->script = builder__string(parser->builder, value->text);
	} else if (part == URL) {
		node->frame.file = builder__script(parser->builder, value->text);
	} else if (part == LINE || part == OLD_LINE) {
		node->frame.line = position(value->number + (part == LINE));
	} else if (part == COLUMN || part == OLD_COLUMN) {
		node->frame.column = position(value->number + (part == COLUMN));
	} else if (part == TICKS_LIST) {
		node->first_ticks = file->ticks.len;
		node->nr_ticks = 0;
	} else if (part == TICKS) {
		vector__push(&file->ticks, { 0 });
		node->nr_ticks++;
	} else if (part == TICKS_LINE) {
		vector__last(&file->ticks)->line = position(value->number);
	}
}

static const char *v8_parser__enter(void *context, int part, const struct json_value *value)
{
	struct v8_parser *parser = context;
	struct v8_file *file = parser->file;

	parser->node_is_empty = part == NODE || part == OLD_NODE;
	switch (part) {
	case START_TIME:
		parser->start = value->number;
		break;
	case END_TIME:
		parser->end = value->number;
		break;
	case DELTA:
		vector__push(&file->times,
			     (double)value->number +
				     (file->times.len ? *vector__last(&file->times) : 0));
		break;
	case TIMESTAMP:
		vector__push(&file->times, (double)value->number);
		break;
	case DELTAS:
	case TIMESTAMPS:
		file->times.len = 0;
		break;
	case NODE:
	case OLD_NODE:
		vector__push(&file->nodes, { .parent = parser->node });
		parser->node = file->nodes.len - 1;
		parser->is_old = part == OLD_NODE;
		break;
	case SAMPLE:
	case ID:
	case PARENT:
	case CHILD:
	case HIT_COUNT:
	case TICKS_COUNT:
		return v8_parser__take_index(parser, part, value);
	default:
		if (parser->node != NO_NODE)
			v8_parser__describe_node(parser, part, value);
	}
	return NULL;
}

static const char *v8_parser__leave(void *context, int part)
{
	struct v8_parser *parser = context;

	if (part == NODE || part == OLD_NODE)
		parser->node = parser->file->nodes.items[parser->node].parent;
	return parser->node_is_empty ? "a node is empty" : NULL;
}

static const struct json_format format = { "V8 CPU profile", rules, ARRAY_SIZE(rules),
					   v8_parser__enter, v8_parser__leave };

static uint32_t v8_parser__find(const struct v8_parser *parser, uint32_t id)
{
	const typeof(*parser->ids.items) *found = hashmap__find(&parser->ids, &id);

	return found ? found->node : NO_NODE;
}

static const char *v8_file__link(struct v8_file *file, uint32_t parent, uint32_t child)
{
	if (parent == NO_NODE || child == NO_NODE)
		return "a node's parent or child is missing";

	uint32_t *known = &file->nodes.items[child].parent;

	if (*known != NO_NODE && *known != parent)
		return "a node has two parents";
	*known = parent;
	return NULL;
}

/* Turns ids into indexes, now that all nodes are known. */
static const char *v8_parser__resolve(const struct v8_parser *parser)
{
	struct v8_file *file = parser->file;
	const char *fault = NULL;

	vector__for_each(&parser->children, link)
		fault = fault ?: v8_file__link(file, link->node, v8_parser__find(parser, link->id));
	vector__for_each(&parser->parents, link)
		fault = fault ?: v8_file__link(file, v8_parser__find(parser, link->id), link->node);
	vector__for_each(&file->samples, sample) {
		*sample = v8_parser__find(parser, *sample);
		if (*sample == NO_NODE)
			return "a sample's node is missing";
	}
	/* Old timestamps may begin with that of the start. */
	if (parser->is_old && file->times.len == file->samples.len + 1)
		memmove(file->times.items, file->times.items + 1,
			--file->times.len * sizeof(*file->times.items));
	if (file->times.len && file->times.len != file->samples.len)
		return "it does not have one time for each sample";
	return fault;
}

int v8_file__refuse(const struct load_job *job, const char *fault, struct error *err)
{
	return json_format__refuse(&format, job->input->path, fault, err);
}

int v8_file__parse(struct v8_file *file, struct builder *builder, struct load_job *job,
		   struct error *err)
{
	CLEANUP(v8_parser__exit)
	struct v8_parser parser = { .file = file, .builder = builder, .node = NO_NODE };
	int failure = json_format__walk(&format, &parser, job, err);
	const char *fault = failure ? NULL : v8_parser__resolve(&parser);

	if (parser.end > parser.start)
		file->duration = (double)(parser.end - parser.start) * (parser.is_old ? 1e6 : 1);
	/* Bun omits idle samples, and is known by its clock: V8's starts at boot, and Bun's in
	 * 1970. */
	file->omits_idle = parser.start > YEAR_2020;
	return fault ? v8_file__refuse(job, fault, err) : failure;
}

void v8_file__exit(struct v8_file *file)
{
	vector__exit(&file->nodes);
	vector__exit(&file->ticks);
	vector__exit(&file->samples);
	vector__exit(&file->times);
}
