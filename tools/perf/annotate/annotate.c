// SPDX-License-Identifier: GPL-2.0
/* Finds the samples of a function, and says what they amount to. */
#include "annotate/annotate.h"

#include <math.h>

#include "annotate/code.h"
#include "annotate/rows.h"
#include "hist/locator.h"

struct hit_collector {
	struct annotation *annotation;
	const struct result *result;
	const struct annotate_target *target;
	HASHMAP(struct hit) hits;
};

static bool origin__is(const struct origin *origin, const struct profile *profile,
		       const struct profile_dso *dso)
{
	if (origin->dso->build_id.size || dso->build_id.size)
		return build_id__equal(&origin->dso->build_id, &dso->build_id);
	return !strcmp(profile__string(origin->names->profile, origin->dso->path),
		       profile__string(profile, dso->path));
}

/* The runs of a side share an origin, unless they are of different builds. */
static uint32_t body__origin(struct body *body, const struct profile_names *names, uint32_t index,
			     unsigned int side)
{
	const struct profile_dso *dso = &names->profile->dsos.items[index];

	vector__for_each(&body->origins, origin)
		if (origin->side == side && origin__is(origin, names->profile, dso))
			return origin - body->origins.items;
	vector__push(&body->origins, { names, dso, .side = side });
	return body->origins.len - 1;
}

/* Under --inline, a frame goes by another name than the function that holds it. */
static bool frame__is_in(const struct frame *frame, const struct profile_names *names,
			 uint32_t symbol)
{
	return frame->function != NO_FUNCTION && names->functions[frame->function] == symbol;
}

static bool hit_collector__wants(const struct hit_collector *collector,
				 const struct profile_names *names, const struct sample_key *sample)
{
	const struct frame *frame = &names->profile->frames.items[sample->frame];
	const struct annotate_target *target = collector->target;
	const struct filter *filter = &collector->result->filter;

	if (names->frames[sample->frame] != target->symbol &&
	    !frame__is_in(frame, names, target->symbol))
		return false;
	if (target->dso == NO_NAME)
		return filter__admits(filter, names, sample);
	return names->dsos[frame->key.dso] == target->dso &&
	       filter__admits_part(filter, false, names, sample);
}

static void hit_collector__add(struct hit_collector *collector, const struct profile_names *names,
			       const struct profile_sample *sample, unsigned int side)
{
	const struct profile *profile = names->profile;
	const struct frame *frame = &profile->frames.items[sample->key.frame];
	struct annotation *annotation = collector->annotation;
	struct hit_key key = {
		.origin = body__origin(annotation->body, names, frame->key.dso, side),
		.is_inlined = collector->result->opts->names.inlines &&
			      !frame__is_in(frame, names, collector->target->symbol),
		.offset = frame->key.offset,
	};
	struct hit *hit;

	if (frame->function != NO_FUNCTION)
		key.start = profile->functions.items[frame->function].key.start;
	hit = hashmap__findnew(&collector->hits, &key);
	hit->names = names;
	hit->frame = frame;
	cost__add(&hit->cost, &sample->cost);
	cost__add(&annotation->sides[side].cost, &sample->cost);
	annotation->dso = names__get(collector->result->names, names->dsos[frame->key.dso])->text;
}

static void hit_collector__scan(struct hit_collector *collector, unsigned int side)
{
	const struct result *result = collector->result;

	for (size_t i = 0; i < result->inputs.len; i++) {
		const struct profile_names *names = &result->names->profiles.items[i];
		CLEANUP(locator__exit)
		struct locator locator = locator__init(names, &result->sort, &result->filter);

		vector__for_each(&names->profile->samples, sample) {
			struct hists *hists = result->inputs.items[i].hists[sample->key.event];

			if (hists == collector->annotation->sides[side].hists && names->frames &&
			    hit_collector__wants(collector, names, &sample->key) &&
			    locator__enter(&locator, hists, &sample->key))
				hit_collector__add(collector, names, sample, side);
		}
	}
}

static int hit__cmp(const void *left, const void *right, void *unused)
{
	const struct hit_key *a = left, *b = right;

	if (a->origin != b->origin)
		return compare(a->origin, b->origin);
	return compare(a->start, b->start) ?: compare(a->offset, b->offset);
}

static void hit_collector__read_code(struct hit_collector *collector)
{
	const struct hit *hits = collector->hits.items;

	vector__sort(&collector->hits, hit__cmp, NULL);
	for (size_t first = 0, end = 0; first < collector->hits.len; first = end) {
		while (end < collector->hits.len && hits[end].key.origin == hits[first].key.origin)
			end++;
		annotation__read_code(collector->annotation, &hits[first], end - first,
				      collector->target, collector->result->names->files);
	}
	hashmap__exit(&collector->hits);
}

struct annotation *annotation__new(const struct result *result, const struct table *table,
				   const struct annotate_target *target,
				   const struct annotate_opts *opts, struct error *err)
{
	SCOPED(annotation) annotation = xcalloc(1, sizeof(*annotation));
	struct hit_collector collector = { annotation, result, .target = target };

	annotation->body = xcalloc(1, sizeof(*annotation->body));
	annotation->symbol = names__get(result->names, target->symbol)->text;
	annotation->event = table->name;
	annotation->nr_sides = target->side && table->hists[target->side].runs.len ? 2 : 1;
	annotation->shares_only =
		annotation->nr_sides > 1 && !table__has_same_unit(table, target->side);
	for (size_t side = 0; side < annotation->nr_sides; side++) {
		size_t in_result = side ? target->side : 0;

		annotation->sides[side].hists = &table->hists[in_result];
		annotation->sides[side].nr_runs = hists__count_runs(&table->hists[in_result]);
		annotation->sides[side].total = *result__total(result, table, in_result);
		hit_collector__scan(&collector, side);
		if (!annotation->sides[side].cost.samples)
			annotation__note(
				annotation,
				"The %s side has no cost in this function. It may not have run there, or be inlined, or have another name (--rename OLD=NEW)",
				side ? "new" : "old");
	}
	hit_collector__read_code(&collector);
	if (!annotation->body->instructions.len) {
		error__printf(
			err,
			"%s has no cost of its own in the event %s, so there are no lines to show. 'perfdelta report -g callees' shows what it calls",
			annotation->symbol, table->name);
		return NULL;
	}
	vector__for_each(&annotation->body->instructions, instruction)
		annotation->has_instructions |= *instruction->text != '\0';
	annotation__add_rows(annotation, opts);
	if (!annotation->has_source && result->inputs.items->profile->is_named)
		annotation__note(annotation, "The profile has no source lines for this function");
	result__fold_warnings(result, &annotation->notes);
	return steal(annotation);
}

void annotation__delete(struct annotation *annotation)
{
	if (!annotation)
		return;
	vector__exit(&annotation->body->origins);
	vector__exit(&annotation->body->instructions);
	vector__exit(&annotation->body->rows);
	pool__exit(&annotation->body->strings);
	arena__exit(&annotation->body->arena);
	free(annotation->body);
	vector__exit(&annotation->lines);
	vector__exit(&annotation->hottest);
	strlist__exit(&annotation->notes);
	free(annotation);
}

double annotation__amount(const struct annotation *annotation, const struct cost *cost, size_t side)
{
	return (double)cost->period / (double)annotation->sides[side].nr_runs;
}

static double cost__percent_of(const struct cost *cost, const struct cost *whole)
{
	return share__percent(&(struct share){ cost->period, whole->period });
}

double annotation__percent(const struct annotation *annotation, const struct cost *cost,
			   size_t side)
{
	return cost__percent_of(cost, &annotation->sides[side].cost);
}

double annotation__change(const struct annotation *annotation, const struct annotation_line *line)
{
	const struct cost *old = &line->sides[0].cost, *new = &line->sides[1].cost;

	if (annotation->nr_sides == 1 || line->kind != LINE_SOURCE)
		return NAN;
	if (annotation->shares_only)
		return cost__percent_of(new, &annotation->sides[1].total) -
		       cost__percent_of(old, &annotation->sides[0].total);
	return annotation__amount(annotation, new, 1) - annotation__amount(annotation, old, 0);
}

struct phrase annotation__describe_change(const struct annotation *annotation,
					  const struct annotation_line *line)
{
	double change = annotation__change(annotation, line);
	struct phrase phrase = { "" };

	if (isnan(change) || change == 0)
		return phrase;
	if (annotation->shares_only)
		snprintf(phrase.text, sizeof(phrase.text), "%+.2f%%", change);
	else
		snprintf(phrase.text, sizeof(phrase.text), "%s%.40s", change > 0 ? "+" : "",
			 unit__amount(hists__unit(annotation->sides[0].hists), change).text);
	return phrase;
}
