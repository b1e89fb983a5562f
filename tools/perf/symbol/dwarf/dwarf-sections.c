// SPDX-License-Identifier: GPL-2.0
#include "symbol/dwarf/dwarf-sections.h"

#include "symbol/dwarf/unpack-section.h"
#include "symbol/limits.h"

static bool is_among(const char *topic, const char *const *topics)
{
	while (*topics && strcmp(*topics, topic) != 0)
		topics++;
	return *topics;
}

/* Gives libelf our copy of @section, as if it had never been packed. Returns NULL or a fault. */
static const char *elf_section__replace(struct elf_section *section,
					const struct unpacked_section *unpacked)
{
	section->header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
	if (starts_with(section->name, ".z")) {
		section->header.sh_name++;
		*(char *)++section->name = '.';
	}
	/* While the section seems empty, libelf reads none of it. */
	section->header.sh_size = 0;
	gelf_update_shdr(section->scn, &section->header);

	/* libdw 0.188 takes the first of these, and 0.194 the second. */
	Elf_Data *views[] = { elf_section__data(section), elf_section__raw_data(section) };

	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		if (!views[i])
			return elf_errmsg(-1);
		views[i]->d_buf = unpacked->bytes;
		views[i]->d_size = unpacked->size;
		views[i]->d_type = ELF_T_BYTE;
	}
	section->header.sh_size = unpacked->size;
	gelf_update_shdr(section->scn, &section->header);
	return NULL;
}

/* Takes the section's size off *@room. Returns NULL or a fault. */
static const char *elf_image__load_section(struct elf_image *image, struct elf_section *section,
					   struct dsos *dsos, uint64_t *room)
{
	const struct unpacked_section *unpacked = dsos__section(dsos, image, section, *room);

	*room -= min(unpacked->size, *room);
	return unpacked->fault ?: elf_section__replace(section, unpacked);
}

Dwarf *elf_image__begin_dwarf(struct elf_image *image, const char *const *topics, struct dsos *dsos,
			      const char **fault)
{
	uint64_t room = max_unpacked_size(image->size);
	Dwarf *dwarf;

	*fault = NULL;
	vector__for_each(&image->sections, section) {
		const char *topic = elf_section__debug_topic(section);

		if (!topic || section->header.sh_type == SHT_NOBITS)
			continue;
		if (is_among(topic, topics)) {
			*fault = *fault ?: elf_image__load_section(image, section, dsos, &room);
		} else {
			section->header.sh_type = SHT_NOBITS;
			gelf_update_shdr(section->scn, &section->header);
		}
	}
	if (elf_image__has_changed(image))
		*fault = "the file changed while it was being read";
	if (*fault)
		return NULL;
	dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
	*fault = dwarf ? NULL : dwarf_errmsg(-1);
	/* libdw's own handler exits with 1, which would read as the gate's verdict. */
	if (dwarf)
		dwarf_new_oom_handler(dwarf, out_of_memory);
	return dwarf;
}
