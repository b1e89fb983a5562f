// SPDX-License-Identifier: GPL-2.0
#include "match/lines/builds.h"

#include "match/lines/function-text.h"
#include "profile/source-locations.h"

struct opened_build {
	struct object object;
	struct dso *dso; /* NULL until it is needed. */
	struct source *source;
	bool is_source_sought;
	uint64_t time;
};

struct shape_key {
	uint32_t build, file, first_line;
};

struct counted_key {
	uint32_t shape, line;
};

struct builds {
	struct dsos *dsos;
	struct perf_env env;
	HASHMAP(struct build_slot {
		const struct profile_dso *key;
		struct opened_build *build;
	}) slots;
	HASHMAP(struct known_shape {
		struct shape_key key;
		uint64_t shape;
	}) shapes;
	HASHMAP(struct counted_line { struct counted_key key; }) counted;
	struct pool files;
	struct arena arena;
};

struct builds *builds__new(struct dsos *dsos)
{
	struct builds *builds = xcalloc(1, sizeof(*builds));

	builds->dsos = dsos;
	return builds;
}

void builds__delete(struct builds *builds)
{
	if (!builds)
		return;
	vector__for_each(&builds->slots, slot) {
		source__delete(slot->build->source);
		dso__delete(slot->build->dso);
	}
	hashmap__exit(&builds->slots);
	hashmap__exit(&builds->shapes);
	hashmap__exit(&builds->counted);
	pool__exit(&builds->files);
	arena__exit(&builds->arena);
	free(builds);
}

static struct build_slot *builds__slot(struct builds *builds, const struct profile *profile,
				       const struct profile_dso *dso)
{
	struct build_slot *slot = hashmap__findnew(&builds->slots, &dso);

	if (!slot->build) {
		slot->build = arena__alloc(&builds->arena, sizeof(*slot->build));
		slot->build->object = profile__object(profile, dso);
	}
	return slot;
}

static struct dso *builds__open(struct builds *builds, struct opened_build *build,
				const struct profile *profile)
{
	if (!build->dso)
		build->dso =
			dso__new(builds->dsos, &build->object, &builds->env, &profile->symbols);
	return build->dso;
}

/* Most binaries are still where they ran, which spares the search and the reading of symbols. */
static struct elf_image *builds__open_code(struct builds *builds, struct opened_build *build,
					   const struct profile *profile)
{
	SCOPED(elf_image) image = NULL;
	struct error ignored;

	if (build->object.kind == OBJECT_FILE && !profile->symbols.symfs &&
	    !elf_image__open(&image, build->object.path, &ignored) &&
	    build_id__equal(&image->build_id, &build->object.build_id))
		return steal(image);
	return dso__open_code(builds__open(builds, build, profile));
}

uint64_t builds__time(struct builds *builds, const struct profile *profile,
		      const struct profile_dso *dso)
{
	struct opened_build *build = builds__slot(builds, profile, dso)->build;
	struct error ignored;
	struct file_id id;

	if (build->time)
		return build->time;

	SCOPED(elf_image) image =
		profile->is_named ? NULL : builds__open_code(builds, build, profile);

	build->time = file_id__read(&id, profile->path, &ignored) ? UINT64_MAX : id.modified;
	if (image && image->id.modified)
		build->time = min(build->time, image->id.modified);
	return build->time;
}

static void builds__count_line(struct builds *builds, uint32_t build,
			       const struct dwarf_location *location)
{
	const struct source_function *function = &location->function;

	if (!location->file || location->file != function->file || !function->first_line ||
	    location->line < function->first_line)
		return;

	struct shape_key key = { build, pool__add_string(&builds->files, location->file),
				 function->first_line };
	struct counted_key line = { hashmap__id(&builds->shapes, &key), location->line };
	size_t nr_before = builds->counted.len;

	hashmap__findnew(&builds->counted, &line);
	if (builds->counted.len > nr_before)
		builds->shapes.items[line.shape].shape += line_shape(line.line - key.first_line);
}

uint64_t builds__shape(struct builds *builds, const struct profile *profile,
		       const struct frame *frame, const char *file, uint32_t first_line)
{
	if (profile->is_named || !first_line)
		return 0;

	struct build_slot *slot =
		builds__slot(builds, profile, &profile->dsos.items[frame->key.dso]);
	struct shape_key key = { slot - builds->slots.items, pool__add_string(&builds->files, file),
				 first_line };
	struct opened_build *build = slot->build;
	struct dso *dso = builds__open(builds, build, profile);
	struct source_opts opts = { builds->dsos, .symfs = profile->symbols.symfs };
	struct source_chain locations = { 0 };
	const struct known_shape *known;
	struct error ignored;
	uint64_t address;

	if (!build->is_source_sought)
		build->source = object__open_source(&build->object, dso, &opts, &ignored);
	build->is_source_sought = true;
	if (build->source && dso__address(dso, frame->key.offset, &address))
		source__list_unit(build->source, address, &locations);
	vector__for_each(&locations, location)
		builds__count_line(builds, key.build, location);
	vector__exit(&locations);
	known = hashmap__find(&builds->shapes, &key);
	return known ? known->shape : 0;
}

void profile__add_shapes(struct profile *profile)
{
	SCOPED(dsos) dsos = dsos__new();
	SCOPED(builds) builds = builds__new(dsos);

	vector__for_each(&profile->frames, frame) {
		const struct source_location *locations =
			pool__data(&profile->source_locations, frame->source_locations);
		size_t count = pool__size(&profile->source_locations, frame->source_locations) /
			       sizeof(*locations);

		for (size_t i = 0; i < count; i++) {
			struct function *function =
				&profile->functions.items[locations[i].function];

			if (!function->shape)
				function->shape =
					builds__shape(builds, profile, frame,
						      profile__string(profile, function->file),
						      function->first_line);
		}
	}
}
