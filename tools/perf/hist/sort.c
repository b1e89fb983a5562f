// SPDX-License-Identifier: GPL-2.0
#include "hist/sort.h"

#include <stdio.h>
#include <strings.h>

#define NEED_SOURCE (NEED_DSO | NEED_SYMBOL | NEED_LINE)

#define MAX_DEFAULT_KEYS 3

static uint32_t pid_key__id(const struct profile_names *names, const struct sample_key *sample)
{
	return names->threads[names->profile->labels.items[sample->labels].thread];
}

static uint32_t tgid_key__id(const struct profile_names *names, const struct sample_key *sample)
{
	return names->processes[names->profile->labels.items[sample->labels].thread];
}

static uint32_t comm_key__id(const struct profile_names *names, const struct sample_key *sample)
{
	return names->comms[sample->labels];
}

static uint32_t dso_key__id(const struct profile_names *names, const struct sample_key *sample)
{
	return names->dsos[profile_names__frame(names, sample->frame)->key.dso];
}

static uint32_t symbol_key__id(const struct profile_names *names, const struct sample_key *sample)
{
	return names->frames[sample->frame];
}

static uint32_t cpu_key__id(const struct profile_names *names, const struct sample_key *sample)
{
	return names->cpus[sample->labels];
}

static uint32_t srcline_key__id(const struct profile_names *names, const struct sample_key *sample)
{
	return names->srclines[sample->frame];
}

static uint32_t srcfile_key__id(const struct profile_names *names, const struct sample_key *sample)
{
	return names->srcfiles[sample->frame];
}

static int name__cmp_text(const struct name *a, const struct name *b)
{
	return strcmp(a->text, b->text);
}

static int name__cmp_version(const struct name *a, const struct name *b)
{
	return strverscmp(a->text, b->text);
}

static int name__cmp_number(const struct name *a, const struct name *b)
{
	return compare(a->key.number, b->key.number) ?: name__cmp_text(a, b);
}

static const char *pid_key__label(const struct name *name, char *prefix, size_t size)
{
	snprintf(prefix, size, "%7d", name->key.number);
	return strchr(name->label ?: name->text, ':');
}

static const char *symbol_key__label(const struct name *name, char *prefix, size_t size)
{
	const char mark[] = { '[', (char)name->key.number, ']', ' ', '\0' };

	memcpy(prefix, mark, min(size, sizeof(mark)));
	return name->label ?: name->text;
}

static const char *srcline_key__label(const struct name *name, char *prefix, size_t size)
{
	return name->label ?: name->text;
}

static const char *cpu_key__label(const struct name *name, char *prefix, size_t size)
{
	snprintf(prefix, size, "%.3d", name->key.number);
	return "";
}

/* clang-format off */
static const struct sort_key sort_keys[NR_NAME_KINDS] = {
	{ .kind = NAME_PID, .name = "pid", .header = "    Pid:Command", .needs = NEED_THREAD,
	  .id = pid_key__id, .cmp = name__cmp_number, .label = pid_key__label },
	{ .kind = NAME_COMM, .name = "comm", .header = "Command", .needs = NEED_COMM,
	  .id = comm_key__id, .cmp = name__cmp_text },
	{ .kind = NAME_DSO, .name = "dso", .header = "Shared Object", .needs = NEED_DSO,
	  .id = dso_key__id, .cmp = name__cmp_text },
	{ .kind = NAME_SYMBOL, .name = "symbol", .header = "Symbol", .needs = NEED_DSO | NEED_SYMBOL,
	  .id = symbol_key__id, .cmp = name__cmp_text, .label = symbol_key__label },
	{ .kind = NAME_CPU, .name = "cpu", .header = "CPU", .needs = NEED_CPU,
	  .id = cpu_key__id, .cmp = name__cmp_number, .label = cpu_key__label },
	{ .kind = NAME_SRCLINE, .name = "srcline", .header = "Source:Line", .needs = NEED_SOURCE,
	  .id = srcline_key__id, .cmp = name__cmp_text, .label = srcline_key__label },
	{ .kind = NAME_SRCFILE, .name = "srcfile", .header = "Source File", .needs = NEED_SOURCE,
	  .id = srcfile_key__id, .cmp = name__cmp_text },
	{ .kind = NAME_PARENT, .name = "parent", .header = "Parent symbol",
	  .needs = NEED_DSO | NEED_SYMBOL | NEED_STACK, .cmp = name__cmp_text },
	{ .kind = NAME_FIELD, .name = "trace", .header = "Trace output", .needs = NEED_FIELDS,
	  .cmp = name__cmp_version },
	{ .kind = NAME_TGID, .name = "tgid", .header = "   Tgid:Command", .needs = NEED_THREAD,
	  .id = tgid_key__id, .cmp = name__cmp_number, .label = pid_key__label },
};
/* clang-format on */

const struct sort_key *sort_key__of(enum name_kind kind)
{
	return &sort_keys[kind];
}

/* As in perf, the start of a name stands for the first key that has it: sym, or c for comm. */
static const struct sort_key *sort_key__find(const char *word)
{
	for (size_t i = 0; i < ARRAY_SIZE(sort_keys); i++)
		if (!strncasecmp(word, sort_keys[i].name, strlen(word)))
			return &sort_keys[i];
	return NULL;
}

void sort_keys__list(struct strlist *names)
{
	for (size_t i = 0; i < ARRAY_SIZE(sort_keys); i++)
		strlist__add(names, sort_keys[i].name);
}

void sort_keys__suggest(struct error *err)
{
	CLEANUP(strlist__exit) struct strlist known = { 0 };
	AUTO_FREE char *list = NULL;

	sort_keys__list(&known);
	list = strlist__join(&known, ", ");
	error__append(err, "; the built-in keys are %s", list);
}

size_t sort_order__position(const struct sort_order *order, const struct sort_key *key)
{
	size_t position = 0;

	while (position < order->len && order->keys[position] != key)
		position++;
	return position;
}

void sort_order__add(struct sort_order *order, const struct sort_key *key)
{
	if (order->len < MAX_SORT_KEYS && sort_order__position(order, key) == order->len)
		order->keys[order->len++] = key;
}

/* Any word that is no built-in key may be a tracepoint's field. Only the inputs can tell. */
static const struct sort_key *sort_order__key_for(struct sort_order *order, const char *word)
{
	const struct sort_key *known = sort_key__find(word);

	if (known && known->kind != NAME_FIELD)
		return known;
	word = known ? known->name : word;
	for (size_t i = 0; i < order->len; i++)
		if (!strcmp(order->keys[i]->name, word))
			return order->keys[i];

	struct sort_key *key = arena__copy(&order->arena, &sort_keys[NAME_FIELD], sizeof(*key));

	key->field = order->fields.len;
	if (!known)
		key->name = key->header = arena__strdup(&order->arena, word);
	strlist__add(&order->fields, word);
	return key;
}

const struct sort_key *sort_order__add_word(struct sort_order *order, const char *word,
					    struct error *err)
{
	size_t room = MAX_SORT_KEYS - (order->replaces_default ? 0 : MAX_DEFAULT_KEYS);
	const struct sort_key *key = sort_order__key_for(order, word);

	if (order->len == room && sort_order__position(order, key) == order->len) {
		error__printf(err, "a row can have at most %d keys", MAX_SORT_KEYS);
		return NULL;
	}
	sort_order__add(order, key);
	return key;
}

void sort_order__exit(struct sort_order *order)
{
	strlist__exit(&order->fields);
	arena__exit(&order->arena);
}

int sort_order__parse(struct sort_order *order, const char *text, struct error *err)
{
	bool adds = *text == '+';
	AUTO_FREE char *words = xstrdup(text + adds);
	char *rest = words;

	sort_order__exit(order);
	*order = (struct sort_order){ .replaces_default = !adds };
	for (const char *word; (word = strsep(&rest, ", \t"));)
		if (*word && !sort_order__add_word(order, word, err))
			return -E2BIG;
	if (order->len)
		return 0;
	error__printf(err, "unknown sort key '%s'", text);
	sort_keys__suggest(err);
	return -EINVAL;
}

struct sort_order sort_order__resolve(const struct sort_order *order, size_t nr_sides)
{
	struct sort_order resolved = { .replaces_default = true };

	if (!order->replaces_default) {
		if (nr_sides == 1)
			sort_order__add(&resolved, &sort_keys[NAME_COMM]);
		sort_order__add(&resolved, &sort_keys[NAME_DSO]);
		sort_order__add(&resolved, &sort_keys[NAME_SYMBOL]);
	}
	for (size_t i = 0; i < order->len; i++)
		sort_order__add(&resolved, order->keys[i]);
	return resolved;
}

size_t sort_order__column(const struct sort_order *order, enum name_kind kind)
{
	size_t column = 0;

	while (column < order->len && order->keys[column]->kind != kind)
		column++;
	return column;
}
