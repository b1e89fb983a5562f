// SPDX-License-Identifier: GPL-2.0
#include "symbol/kernel/kallsyms.h"

#include "symbol/hex.h"

struct kallsyms_line {
	uint64_t address;
	char type;
	const char *name, *module;
	size_t name_len;
};

static char *skip_blanks(char *text)
{
	while (*text == ' ' || *text == '\t')
		text++;
	return text;
}

static bool kallsyms_line__parse(struct kallsyms_line *line, char *text)
{
	char *name;

	text = read_hex_field(text, &line->address);
	if (!text || !*text)
		return false;
	line->type = *text++;
	name = skip_blanks(text);
	line->name = name;
	line->name_len = strcspn(name, " \t");
	line->module = skip_blanks(name + line->name_len);
	return name != text;
}

static bool is_code(char type)
{
	return type == 'T' || type == 't' || type == 'W' || type == 'w';
}

static struct symtab *kallsyms__module_symtab(struct kallsyms *kallsyms,
					      const struct kallsyms_line *line)
{
	uint32_t name = pool__add_string(&kallsyms->module_names, line->module);
	struct kallsyms_module *module = hashmap__findnew(&kallsyms->modules, &name);

	if (!module->address || line->address < module->address)
		module->address = page_of(line->address);
	return &module->symtab;
}

static void kallsyms__add(struct kallsyms *kallsyms, const struct kallsyms_line *line)
{
	struct symtab *symtab = &kallsyms->kernel;
	struct symtab_entry entry = {
		.start = line->address,
		.name = arena__copy(&kallsyms->names, line->name, line->name_len),
		.is_label = true,
	};

	if (*line->module)
		symtab = kallsyms__module_symtab(kallsyms, line);
	else
		kernel_anchors__note(&kallsyms->anchors, entry.name, line->address);

	/*
	 * perf stretches each symbol to the next before it chooses among aliases. So of those at
	 * one address only the last has a size, and that is the one that it shows.
	 */
	if (symtab->entries.len && vector__last(&symtab->entries)->start == entry.start)
		symtab->entries.len--;
	symtab__add(symtab, entry, UINT32_MAX);
}

/* Nothing says where the last symbol ends. Like perf, give it the rest of its page and one more. */
static void finish(struct symtab *symtab)
{
	symtab__finish(symtab);
	if (symtab->entries.len) {
		struct symtab_entry *last = vector__last(&symtab->entries);

		last->size =
			min(page_of(last->start + 8191) - last->start, UINT64_MAX - last->start);
	}
}

int kallsyms__load(struct kallsyms *kallsyms, struct lines *lines, struct error *err)
{
	struct kallsyms_line line;
	bool hidden = false;
	char *text;
	int ret;

	while ((text = lines__next(lines))) {
		if (!kallsyms_line__parse(&line, text))
			continue;
		if (!line.address)
			hidden = true;
		else if (is_code(line.type) && line.name[0] != '$') /* ARM's mapping symbols */
			kallsyms__add(kallsyms, &line);
	}
	finish(&kallsyms->kernel);
	vector__for_each(&kallsyms->modules, module)
		finish(&module->symtab);

	ret = lines__check(lines, err);
	if (ret || kallsyms->kernel.entries.len || kallsyms->modules.len)
		return ret;
	if (hidden)
		return error__set(err, -EPERM, "%s: every address is zero", lines->path);
	return error__set(err, -ENODATA, "%s: no line has the form ADDRESS T NAME", lines->path);
}

const struct kallsyms_module *kallsyms__module(const struct kallsyms *kallsyms, const char *name)
{
	uint32_t id = pool__find(&kallsyms->module_names, name, strlen(name));

	return hashmap__find(&kallsyms->modules, &id);
}

void kallsyms__exit(struct kallsyms *kallsyms)
{
	symtab__exit(&kallsyms->kernel);
	vector__for_each(&kallsyms->modules, module)
		symtab__exit(&module->symtab);
	hashmap__exit(&kallsyms->modules);
	pool__exit(&kallsyms->module_names);
	arena__exit(&kallsyms->names);
}
