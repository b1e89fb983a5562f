// SPDX-License-Identifier: GPL-2.0
#include "formats/json/walk.h"

#include <stdarg.h>
#include <yajl/yajl_parse.h>

#include "session/limits.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
	/* A tree that nests its nodes takes an object and an array for each frame. */
	MAX_JSON_DEPTH = 2 * MAX_STACK_DEPTH + 8,
	SKIPPED = -1,
};

struct json_walk {
	const struct json_format *format;
	void *reader;
	yajl_handle parser;
	VECTOR(struct {
		int part;
		bool is_array;
	}) open;
	VECTOR(char) key, text;
	bool advanced; /* The latest piece of the file has completed a token. */
	const char *fault;
	char *own_fault;
};

static void json_walk__exit(struct json_walk *walk)
{
	yajl_free(walk->parser);
	vector__exit(&walk->open);
	vector__exit(&walk->key);
	vector__exit(&walk->text);
	free(walk->own_fault);
}

static PRINTF_LIKE(2, 3) void json_walk__fail(struct json_walk *walk, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (vasprintf(&walk->own_fault, format, args) < 0)
		out_of_memory();
	va_end(args);
	walk->fault = walk->own_fault;
}

/* The part that the next value is, given its @type. */
static int json_walk__part(struct json_walk *walk, enum json_type type)
{
	static const char *const type_names[] = { "an object", "an array", "a string", "a number" };
	const struct json_format *format = walk->format;
	const struct json_rule *misfit = NULL;
	int parent = vector__last(&walk->open)->part;
	bool is_item = vector__last(&walk->open)->is_array;

	walk->advanced = true;
	if (parent == SKIPPED || (type == JSON_LITERAL && !is_item))
		return SKIPPED;
	for (size_t i = 0; i < format->nr_rules; i++) {
		const struct json_rule *rule = &format->rules[i];

		if (rule->parent != parent || is_item != !rule->key ||
		    (rule->key && strcmp(rule->key, walk->key.items) != 0))
			continue;
		if (rule->type == type)
			return rule->part;
		misfit = misfit ?: rule;
	}
	if (misfit && format->name && is_item)
		json_walk__fail(walk, "an item of a list is not %s", type_names[misfit->type]);
	else if (misfit && format->name)
		json_walk__fail(walk, "'%s' is not %s", misfit->key, type_names[misfit->type]);
	return SKIPPED;
}

static int json_walk__literal(void *context)
{
	struct json_walk *walk = context;

	json_walk__part(walk, JSON_LITERAL);
	return !walk->fault;
}

static int json_walk__boolean(void *context, int value)
{
	return json_walk__literal(context);
}

static int json_walk__scalar(struct json_walk *walk, enum json_type type, const void *text,
			     size_t size)
{
	int part = json_walk__part(walk, type);
	struct json_value value = { 0 };
	char *end;

	if (part == SKIPPED)
		return !walk->fault;
	if (size > MAX_NAME_SIZE) {
		json_walk__fail(walk, "a value is longer than %d bytes", MAX_NAME_SIZE);
		return false;
	}
	walk->text.len = 0;
	vector__append(&walk->text, text, size);
	vector__push(&walk->text, '\0');
	value.text = walk->text.items;
	if (type == JSON_NUMBER) {
		/* Nearly all are integers, which are much quicker to convert. */
		value.number = strtoll(value.text, &end, 10);
		if (*end || size > 18)
			value.number = strtold(value.text, NULL);
	}
	if (value.number > 1e30L || value.number < -1e30L)
		walk->fault = "a number is out of range";
	else
		walk->fault = walk->format->enter(walk->reader, part, &value);
	return !walk->fault;
}

static int json_walk__number(void *context, const char *text, size_t size)
{
	return json_walk__scalar(context, JSON_NUMBER, text, size);
}

static int json_walk__string(void *context, const unsigned char *text, size_t size)
{
	return json_walk__scalar(context, JSON_STRING, text, size);
}

static int json_walk__key(void *context, const unsigned char *text, size_t size)
{
	struct json_walk *walk = context;

	walk->key.len = 0;
	vector__append(&walk->key, text, size);
	vector__push(&walk->key, '\0');
	return true;
}

static int json_walk__open(struct json_walk *walk, enum json_type type)
{
	int part = json_walk__part(walk, type);

	vector__push(&walk->open, { part, type == JSON_ARRAY });
	if (!walk->fault && walk->open.len > MAX_JSON_DEPTH)
		json_walk__fail(walk, "it nests more than %d levels deep", MAX_JSON_DEPTH);
	else if (part != SKIPPED)
		walk->fault = walk->format->enter(walk->reader, part, &(struct json_value){ 0 });
	return !walk->fault;
}

static int json_walk__open_object(void *context)
{
	return json_walk__open(context, JSON_OBJECT);
}

static int json_walk__open_array(void *context)
{
	return json_walk__open(context, JSON_ARRAY);
}

static int json_walk__close(void *context)
{
	struct json_walk *walk = context;
	int part = walk->open.items[--walk->open.len].part;

	if (part != SKIPPED && walk->format->leave)
		walk->fault = walk->format->leave(walk->reader, part);
	return !walk->fault;
}

static const yajl_callbacks callbacks = {
	.yajl_null = json_walk__literal,
	.yajl_boolean = json_walk__boolean,
	.yajl_number = json_walk__number,
	.yajl_string = json_walk__string,
	.yajl_start_map = json_walk__open_object,
	.yajl_map_key = json_walk__key,
	.yajl_end_map = json_walk__close,
	.yajl_start_array = json_walk__open_array,
	.yajl_end_array = json_walk__close,
};

static void *parser__malloc(void *context, size_t size)
{
	return xreallocarray(NULL, size, 1);
}

static void *parser__realloc(void *context, void *memory, size_t size)
{
	return xreallocarray(memory, size, 1);
}

static void parser__free(void *context, void *memory)
{
	free(memory);
}

/* Paths need not be UTF-8, and profilers write them as they are. */
static yajl_handle parser__new(struct json_walk *walk)
{
	yajl_alloc_funcs allocator = { parser__malloc, parser__realloc, parser__free, NULL };
	yajl_handle parser = yajl_alloc(walk ? &callbacks : NULL, &allocator, walk);

	yajl_config(parser, yajl_dont_validate_strings, 1);
	return parser;
}

static size_t window__mark_size(const struct window *window)
{
	size_t size = strlen(BYTE_ORDER_MARK);

	if (window__available(window) < size)
		return 0;
	return memcmp(window__data(window), BYTE_ORDER_MARK, size) ? 0 : size;
}

/* Skips blanks and then @wanted, if that is what follows them. */
static bool skip_to(const char **text, char wanted)
{
	*text += strspn(*text, " \t\r\n");
	if (**text != wanted)
		return false;
	++*text;
	return true;
}

/* A folded stack may start with [unknown] or {closure}, but not with a key, or with valid JSON. */
bool window__holds_json(const struct window *window)
{
	size_t mark = window__mark_size(window), size = window__available(window) - mark;
	const uint8_t *bytes = window__data(window) + mark;
	AUTO_FREE char *text = xstrndup((const char *)bytes, size);
	const char *at = text;
	bool is_array = skip_to(&at, '['), has_object = skip_to(&at, '{');

	if (!is_array && !has_object)
		return false;
	if (has_object && skip_to(&at, '"') && strcspn(at, "\"") < strcspn(at, ";") &&
	    (at += strcspn(at, "\"") + 1, skip_to(&at, ':')))
		return true;

	yajl_handle parser = parser__new(NULL);
	bool valid = yajl_parse(parser, bytes, size) == yajl_status_ok;

	yajl_free(parser);
	return valid;
}

int json_format__refuse(const struct json_format *format, const char *path, const char *fault,
			struct error *err)
{
	return error__set(err, -EBADMSG, "%s: cannot read this %s: %s", path,
			  format->name ?: "JSON", fault);
}

/* @start is the offset of the piece that the parser stopped in. */
static int json_walk__refuse(struct json_walk *walk, const char *path, uint64_t start,
			     struct error *err)
{
	if (!walk->fault) {
		char *words = (char *)yajl_get_error(walk->parser, false, NULL, 0);

		json_walk__fail(walk, "%.*s", (int)strcspn(words, "\n"), words);
		yajl_free_error(walk->parser, (unsigned char *)words);
	}
	return error__at(err, -EBADMSG, path, start + yajl_get_bytes_consumed(walk->parser),
			 "cannot read this %s: %s", walk->format->name ?: "JSON", walk->fault);
}

/* yajl scans an unfinished token anew with each piece, so pieces double while one lasts. */
static int json_walk__feed(struct json_walk *walk, struct load_job *job, struct error *err)
{
	struct window *window = &job->window;
	uint64_t end = window->stat.st_size, size = WINDOW_SIZE;

	for (uint64_t start; (start = window__offset(window)) < end;) {
		AUTO_FREE uint8_t *bytes = NULL;

		size = min(walk->advanced ? (uint64_t)WINDOW_SIZE : 2 * size, end - start);
		walk->advanced = false;
		error__printf(err, "%s: it shrank while it was read", window->path);
		if (window__take(window, size, &bytes, err))
			return -EIO;
		if (yajl_parse(walk->parser, bytes, size) != yajl_status_ok)
			return json_walk__refuse(walk, window->path, start, err);
	}
	if (walk->open.len > 1)
		return json_format__refuse(walk->format, window->path, "it is cut short", err);
	return 0;
}

int json_format__walk(const struct json_format *format, void *reader, struct load_job *job,
		      struct error *err)
{
	CLEANUP(json_walk__exit) struct json_walk walk = { .format = format, .reader = reader };
	struct window *window = &job->window;

	walk.parser = parser__new(&walk);
	yajl_config(walk.parser, yajl_allow_multiple_values, !format->name);
	vector__push(&walk.open, { JSON_FILE, .is_array = true });
	if (window__seek(window, 0, err) || window__fill(window, strlen(BYTE_ORDER_MARK), err) ||
	    window__seek(window, window__mark_size(window), err))
		return -EIO;
	return json_walk__feed(&walk, job, err);
}
