// SPDX-License-Identifier: GPL-2.0
#include "symbol/elf/go-table.h"

#include "lib/cursor.h"

/* Each is named after the first release that wrote it. */
#define MAGIC_GO_1_2 0xfffffffbU
#define MAGIC_GO_1_16 0xfffffffaU
#define MAGIC_GO_1_18 0xfffffff0U
#define MAGIC_GO_1_20 0xfffffff1U

enum { MAX_GO_NAME_LENGTH = 4096 };

/*
 * @index alternates between a function's start and the offset of its record in @records, and ends
 * with the end of the last function. A record has the start again, and then an offset in @names.
 */
struct go_table {
	struct cursor index, records, names;
	uint64_t nr_functions;
	uint64_t base; /* What the starts are counted from. */
	uint8_t field_size; /* Of a start, and of an offset in the index. */
};

static uint64_t read_field(struct cursor *c, uint8_t size)
{
	return size == 8 ? cursor__u64(c) : cursor__u32(c);
}

static struct cursor cursor_at(struct cursor whole, uint64_t offset)
{
	cursor__bytes(&whole, offset);
	return cursor__slice(&whole, cursor__left(&whole));
}

static bool go_table__read_header(struct go_table *table, struct cursor whole, uint64_t text_start)
{
	struct cursor c = whole;
	uint32_t magic = cursor__u32(&c);

	cursor__bytes(&c, 3); /* Padding, and the size of the shortest instruction. */

	uint8_t word = cursor__u8(&c);

	if (word != 4 && word != 8)
		return false;
	*table = (struct go_table){ .nr_functions = read_field(&c, word), .field_size = word };
	if (magic == MAGIC_GO_1_2) {
		table->index = c;
		table->records = table->names = whole;
		return true;
	}
	read_field(&c, word); /* The number of source files. */
	if (magic == MAGIC_GO_1_18 || magic == MAGIC_GO_1_20) {
		/* It is 0 where the linker has left it to a relocation. */
		table->base = read_field(&c, word) ?: text_start;
		table->field_size = 4;
	} else if (magic != MAGIC_GO_1_16) {
		return false;
	}
	table->names = cursor_at(whole, read_field(&c, word));
	cursor__array(&c, 3, word); /* Where the units, the files and the lines are. */
	table->index = table->records = cursor_at(whole, read_field(&c, word));
	return !c.overrun;
}

/* NULL if the record at @offset is damaged, or is not that of the function at @start. */
static const char *go_table__name(const struct go_table *table, uint64_t offset, uint64_t start)
{
	struct cursor record = cursor_at(table->records, offset);
	uint64_t own_start = read_field(&record, table->field_size);
	struct cursor text = cursor_at(table->names, cursor__u32(&record));

	text.size = min(text.size, (size_t)MAX_GO_NAME_LENGTH);

	const char *name = cursor__string(&text);

	return !record.overrun && own_start == start && *name ? name : NULL;
}

void go_table__load(struct symtab *functions, const struct elf_image *image)
{
	const struct elf_section *text = elf_image__section(image, ".text");
	const struct elf_section *section =
		elf_image__section(image, ".gopclntab") ?:
			elf_image__section(image, ".data.rel.ro.gopclntab");
	const Elf_Data *data = text && section ? elf_section__raw_data(section) : NULL;
	struct go_table table;

	if (!data || !data->d_buf)
		return;

	struct cursor whole = { .data = data->d_buf, .size = data->d_size, .swap = image->swap };

	if (!go_table__read_header(&table, whole, text->header.sh_addr) ||
	    table.nr_functions > cursor__left(&table.index) / 2 / table.field_size)
		return;

	uint64_t start = read_field(&table.index, table.field_size);

	for (uint64_t i = 0; i < table.nr_functions; i++) {
		uint64_t offset = read_field(&table.index, table.field_size);
		uint64_t end = read_field(&table.index, table.field_size);
		struct symtab_entry entry = { .start = table.base + start,
					      .name = go_table__name(&table, offset, start),
					      .binding = BINDING_GLOBAL };

		if (table.index.overrun || end < start)
			return;
		if (entry.name)
			symtab__add(functions, entry, end - start);
		start = end;
	}
}
