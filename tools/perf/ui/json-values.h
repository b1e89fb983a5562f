/* SPDX-License-Identifier: GPL-2.0 */
/* Our values as jansson's. */
#pragma once

#include <jansson.h>

#include "lib/strlist.h"

json_t *json__text(const char *text);
json_t *json__texts(const struct strlist *texts);
json_t *json__real(double value); /* null unless it is finite. */
json_t *json__count(uint64_t count);

/* These take over the reference to @value. */
void json__set(json_t *object, const char *key, json_t *value);
void json__append(json_t *array, json_t *value);
