// SPDX-License-Identifier: GPL-2.0
#include "ui/json/annotation.h"

#include <inttypes.h>
#include <math.h>

#include "ui/json-values.h"

enum { ANNOTATION_VERSION = 1 };

static json_t *json__text_or_null(const char *text)
{
	return text ? json__text(text) : json_null();
}

static json_t *json__line_cost(const struct annotation *annotation, const struct cost *cost,
			       size_t side)
{
	double scale = pow(10, annotation->sides[side].hists->decimals);

	return json_pack("{so so so}", "samples", json__count(cost->samples), "amount",
			 json__real(annotation__amount(annotation, cost, side) / scale), "percent",
			 json__real(annotation__percent(annotation, cost, side)));
}

static void json__describe_source(json_t *object, const struct annotation *annotation,
				  const struct annotation_line *line)
{
	static const char *const edits[] = {
		[LINE_KEPT] = "kept", [LINE_ADDED] = "added", [LINE_REMOVED] = "removed"
	};
	unsigned int decimals = annotation->shares_only ? 0 : annotation->sides[0].hists->decimals;
	json_t *sides = json_array();

	for (size_t side = 0; side < annotation->nr_sides; side++) {
		json_t *own = json__line_cost(annotation, &line->sides[side].cost, side);
		uint32_t number = line->sides[side].number;

		json__set(own, "line", number ? json__count(number) : json_null());
		json__append(sides, own);
	}
	json__set(object, "file", json__text_or_null(line->file));
	json__set(object, "inlined", json__text_or_null(line->inlined));
	json__set(object, "sides", sides);
	if (annotation->nr_sides == 1)
		return;
	json__set(object, "edit", json_string(edits[line->edit]));
	json__set(object, "change",
		  json__real(annotation__change(annotation, line) / pow(10, decimals)));
}

/* The address is text, since a kernel's is too large for many readers of JSON. */
static void json__describe_instruction(json_t *object, const struct annotation *annotation,
				       const struct annotation_line *line)
{
	json__set(object, "side", json__count(line->side));
	json__set(object, "address", json_sprintf("0x%" PRIx64, line->address));
	json__set(object, "cost",
		  json__line_cost(annotation, &line->sides[line->side].cost, line->side));
	json__set(object, "target",
		  line->target == NO_TARGET ? json_null() : json__count(line->target));
	json__set(object, "callee", json__text_or_null(line->callee));
}

static json_t *json__line(const struct annotation *annotation, const struct annotation_line *line)
{
	static const char *const kinds[] = { [LINE_HEADING] = "heading",
					     [LINE_SOURCE] = "source",
					     [LINE_INSTRUCTION] = "instruction" };
	json_t *object = json_pack("{ss so so}", "kind", kinds[line->kind], "text",
				   json__text(line->text), "depth", json__count(line->depth));

	if (line->kind == LINE_SOURCE)
		json__describe_source(object, annotation, line);
	else if (line->kind == LINE_INSTRUCTION)
		json__describe_instruction(object, annotation, line);
	return object;
}

static json_t *json__annotated_sides(const struct annotation *annotation)
{
	json_t *sides = json_array();

	for (size_t side = 0; side < annotation->nr_sides; side++) {
		const struct annotation_side *own = &annotation->sides[side];
		json_t *object = json__line_cost(annotation, &own->cost, side);

		json__set(object, "unit", json__text(own->hists->unit));
		json__set(object, "runs", json__count(own->nr_runs));
		json__set(object, "percent",
			  json__real(share__percent(
				  &(struct share){ own->cost.period, own->total.period })));
		json__append(sides, object);
	}
	return sides;
}

void json__print_annotation(const struct annotation *annotation, const struct ui_opts *opts,
			    FILE *out)
{
	json_t *hottest = json_array(), *lines = json_array(), *document;

	vector__for_each(&annotation->hottest, index)
		json__append(hottest, json__count(*index));
	vector__for_each(&annotation->lines, line)
		json__append(lines, json__line(annotation, line));
	document = allocated(json_pack(
		"{si so so so so so so so}", "version", ANNOTATION_VERSION, "symbol",
		json__text(annotation->symbol), "dso", json__text(annotation->dso), "event",
		json__text(annotation->event), "sides", json__annotated_sides(annotation), "notes",
		json__texts(&annotation->notes), "hottest", hottest, "lines", lines));
	if (json_dumpf(document, out, JSON_INDENT(1) | JSON_REAL_PRECISION(15)) && !ferror(out))
		out_of_memory();
	fputc('\n', out);
	json_decref(document);
}
