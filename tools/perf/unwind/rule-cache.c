// SPDX-License-Identifier: GPL-2.0
#include "unwind/rule-cache.h"

static struct cfi *rule_cache__cfi(struct rule_cache *rules, uint32_t index)
{
	struct object_cfi *file = hashmap__findnew(&rules->files, &index);

	if (!file->cfi) {
		struct object object = objects__identified(rules->objects, index, rules->build_ids);

		file->cfi = cfi__new(&object, &rules->finder);
	}
	return file->cfi;
}

/* Some runtimes put the code that they compile in a file that exists only in memory. */
static bool object__has_image(const struct object *object)
{
	return object->kind == OBJECT_VDSO ||
	       (object->kind == OBJECT_FILE && !starts_with(object->path, "/memfd:"));
}

const struct unwind_rule *rule_cache__learn(struct rule_cache *rules, struct rule_key key)
{
	struct unwind_rule rule = { .kind = RULE_NONE };

	if (object__has_image(objects__at(rules->objects, key.object)))
		cfi__rule(rule_cache__cfi(rules, key.object), rules->arch, key.offset,
			  &rules->expressions, &rule);

	uint32_t id = pool__add(&rules->distinct, &rule, unwind_rule__size(&rule));

	return hashmap__findnew(&rules->known, &key)->rule = pool__data(&rules->distinct, id);
}

bool rule_cache__lacks_frame(struct rule_cache *rules, const struct arch *arch, struct rule_key key)
{
	return object__has_image(objects__at(rules->objects, key.object)) &&
	       cfi__lacks_frame(rule_cache__cfi(rules, key.object), arch, key.offset);
}

const char *rule_cache__problem(struct rule_cache *rules, uint32_t object)
{
	return cfi__problem(rule_cache__cfi(rules, object));
}

void rule_cache__exit(struct rule_cache *rules)
{
	vector__for_each(&rules->files, file)
		cfi__delete(file->cfi);
	hashmap__exit(&rules->files);
	hashmap__exit(&rules->known);
	pool__exit(&rules->distinct);
	vector__exit(&rules->expressions.list);
	arena__exit(&rules->expressions.ops);
}
