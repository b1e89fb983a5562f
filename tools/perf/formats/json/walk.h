/* SPDX-License-Identifier: GPL-2.0 */
/* Streams a JSON file through yajl, and passes on the values that a table of rules asks for. */
#pragma once

#include "formats/job.h"

enum json_type { JSON_OBJECT, JSON_ARRAY, JSON_STRING, JSON_NUMBER, JSON_LITERAL };

/* Each format numbers the parts of its files. This one holds the outermost value. */
enum { JSON_FILE };

/* The member @key of the part @parent has this @type, and is the part @part. */
struct json_rule {
	int parent;
	const char *key; /* NULL for the items of an array. */
	enum json_type type;
	int part;
};

struct json_value {
	long double number; /* It holds any 64-bit timestamp exactly. */
	const char *text; /* Lasts until the callback returns. */
};

/* What no rule names is skipped, and so is a member that is null. */
struct json_format {
	const char *name; /* For errors. Without one, a value of another type is skipped too. */
	const struct json_rule *rules;
	size_t nr_rules;
	/* Both return NULL, or what is wrong with the file. Only objects and arrays are left. */
	const char *(*enter)(void *reader, int part, const struct json_value *value);
	const char *(*leave)(void *reader, int part);
};

/* Whether the bytes in view are the start of a JSON object or array. */
bool window__holds_json(const struct window *window);
/* Reads the job's input from its start. */
int json_format__walk(const struct json_format *format, void *reader, struct load_job *job,
		      struct error *err);
/* Fails because the input at @path is not what its @format promises. */
int json_format__refuse(const struct json_format *format, const char *path, const char *fault,
			struct error *err);

/* Whether @value is a whole number that fits an id or an index. If so, fills @index. */
static inline bool json_value__index(const struct json_value *value, uint32_t *index)
{
	if (value->number < 0 || value->number >= UINT32_MAX)
		return false;
	*index = (uint32_t)value->number;
	return *index == value->number;
}
