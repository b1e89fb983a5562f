// SPDX-License-Identifier: GPL-2.0
#include "ui/json-values.h"

#include <math.h>

#include "lib/text.h"
#include "lib/vector.h"

json_t *json__text(const char *text)
{
	AUTO_FREE char *valid = text__to_utf8(text);

	return json_string_nocheck(valid);
}

json_t *json__texts(const struct strlist *texts)
{
	json_t *array = json_array();

	vector__for_each(texts, text)
		json__append(array, json__text(*text));
	return array;
}

json_t *json__real(double value)
{
	return isfinite(value) ? json_real(value) : json_null();
}

/* jansson's integers are signed. */
json_t *json__count(uint64_t count)
{
	return count <= INT64_MAX ? json_integer((json_int_t)count) : json_real((double)count);
}

void json__set(json_t *object, const char *key, json_t *value)
{
	if (json_object_set_new_nocheck(object, key, value))
		out_of_memory();
}

void json__append(json_t *array, json_t *value)
{
	if (json_array_append_new(array, value))
		out_of_memory();
}
