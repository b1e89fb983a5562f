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

/* Changes libelf's copy of @section, so that it looks as if it had never been packed. */
static void elf_section__replace(struct elf_section *section,
				 const struct unpacked_section *unpacked)
{
	/* libdw 0.188 takes the first of these, and 0.194 the second. */
	Elf_Data *views[] = { elf_section__data(section), elf_section__raw_data(section) };

	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		views[i]->d_buf = unpacked->bytes;
		views[i]->d_size = unpacked->size;
		views[i]->d_type = ELF_T_BYTE;
	}
	section->header.sh_size = unpacked->size;
	section->header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
	if (starts_with(section->name, ".z")) {
		section->header.sh_name++;
		*(char *)++section->name = '.';
	}
	gelf_update_shdr(section->scn, &section->header);
}

/* Takes what it unpacks off *@room. Returns NULL or a fault. */
static const char *elf_image__load_section(struct elf_image *image, struct elf_section *section,
					   struct dsos *dsos, uint64_t *room)
{
	Elf_Data *data = elf_section__data(section);
	const struct unpacked_section *unpacked;

	if (!data)
		return elf_errmsg(-1);
	if (!elf_section__is_packed(section)) {
		elf_section__bound_strings(section, data->d_buf, data->d_size);
		return NULL;
	}
	unpacked = dsos__section(dsos, image, section, *room);
	if (unpacked->fault)
		return unpacked->fault;
	*room -= min(unpacked->size, *room);
	elf_section__replace(section, unpacked);
	return NULL;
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
