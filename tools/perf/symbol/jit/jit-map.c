// SPDX-License-Identifier: GPL-2.0
#include "symbol/jit/jit-map.h"

#include "symbol/hex.h"

int jit_map__load(struct jit_map *map, struct lines *lines, struct error *err)
{
	char *line;
	int ret;

	while ((line = lines__next(lines))) {
		/* Memory is reused, so a later entry wins. */
		struct symtab_entry entry = { .rank = lines->number };
		char *rest = read_hex_field(line, &entry.start);
		uint64_t size;
		const char *name = rest ? read_hex_field(rest, &size) : NULL;

		if (!name) /* A process that is killed leaves half a line. */
			continue;
		entry.name = arena__strdup(&map->names, name);
		symtab__add(&map->symtab, entry, size);
	}
	symtab__finish(&map->symtab);
	ret = lines__check(lines, err);
	if (!ret && !map->symtab.entries.len)
		return error__set(err, -ENODATA, "%s: no line has the form START SIZE NAME",
				  lines->path);
	return ret;
}

void jit_map__exit(struct jit_map *map)
{
	symtab__exit(&map->symtab);
	arena__exit(&map->names);
}
