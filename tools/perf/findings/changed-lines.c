// SPDX-License-Identifier: GPL-2.0
#include "findings/changed-lines.h"

#include "annotate/annotate.h"
#include "annotate/inlined-edit.h"

/* A line is named if it has this share of its function's difference. */
#define NOTABLE_LINE 0.2
/* Another function is named if it has more than this share of the finding's difference. */
#define MOST 0.5

/* Its path within the repository if the sides are checkouts, and otherwise its name. */
static char *result__name_file(const struct result *result, const char *path)
{
	const char *checkouts = result->opts->change.checkouts;
	const char *within = checkouts && starts_with(path, checkouts) && path[strlen(checkouts)] ?
				     strchr(path + strlen(checkouts) + 1, '/') :
				     NULL;

	return xstrdup(within ? within + 1 : basename(path));
}

/* Several calls may lead to one inlined line, which is named once. */
static void finding__add_line(struct finding *finding, const struct result *result,
			      struct annotation_line line)
{
	uint32_t number = line.sides[NEW].number ?: line.sides[OLD].number;
	AUTO_FREE char *file = line.file && number ? result__name_file(result, line.file) : NULL;

	if (!file)
		return;
	for (size_t i = 0; i < finding->nr_lines; i++)
		if (finding->lines[i].number == number && !strcmp(finding->lines[i].file, file))
			return;
	finding->lines[finding->nr_lines++] = (struct finding_line){ steal(file), number };
}

/* NULL unless both sides were recorded, and @symbol has a cost of its own. */
static struct annotation *finding__annotate(const struct finding *finding,
					    const struct result *result, uint32_t symbol,
					    size_t side)
{
	struct annotate_target target = { symbol, finding->dso, side };
	struct error no_samples;
	SCOPED(annotation) annotation = annotation__new(result, finding->table, &target,
							&(struct annotate_opts){ 0 }, &no_samples);

	return annotation && annotation->nr_sides > 1 ? steal(annotation) : NULL;
}

/* The annotated function's cost, scaled as the finding's figures are, for example by --work. */
static struct change annotation__scale(const struct annotation *annotation,
				       const struct finding *finding, size_t side)
{
	const struct change *total = &finding->table->contrasts[side].total;
	double shares[2] = { 0 };

	for (size_t i = 0; annotation && i < ARRAY_SIZE(shares); i++) {
		const struct annotation_side *own = &annotation->sides[i];

		shares[i] = (double)own->cost.period / (double)(own->hists->total.all.period ?: 1);
	}
	return (struct change){ .old = shares[OLD] * total->old, .new = shares[NEW] * total->new };
}

/*
 * An edit can make a function too large to inline. Its row then gains both what was added and what
 * moved out of its @host, which is at most all that the host used to cost. If the rest is still
 * most of the finding's difference, this returns that function's annotation, and otherwise NULL.
 */
static struct annotation *finding__trace_to_included(struct finding *finding,
						     const struct change *host,
						     const struct result *result, size_t side)
{
	double difference = change__difference(&finding->change);
	double moved = difference > 0 ? host->old : -host->new;

	for (size_t i = 0; i < finding->nr_included; i++) {
		SCOPED(annotation) included =
			finding__annotate(finding, result, finding->included[i], side);
		struct change cost = annotation__scale(included, finding, side);

		if ((change__difference(&cost) - moved) / difference > MOST) {
			finding->lines_of = finding->included[i];
			return steal(included);
		}
	}
	return NULL;
}

static void finding__read_lines(struct finding *finding, const struct result *result,
				struct annotation *annotation)
{
	double whole = annotation__amount(annotation, &annotation->sides[NEW].cost, NEW) -
		       annotation__amount(annotation, &annotation->sides[OLD].cost, OLD);

	if (whole * finding->weight <= 0)
		return;
	annotation__lay_out(annotation, (struct annotate_view){ .source = true });
	if (finding->lines_of == finding->symbol) {
		const char *name =
			annotation__find_edited(annotation, whole * MOST / finding->share);

		finding->inlined = name ? xstrdup(name) : NULL;
	}
	vector__for_each(&annotation->hottest, index) {
		const struct annotation_line *line = &annotation->lines.items[*index];

		if (finding->nr_lines < MAX_DETAILS &&
		    annotation__change(annotation, line) / whole >= NOTABLE_LINE)
			finding__add_line(finding, result,
					  annotation__trace_to_edit(annotation, line));
	}
}

void finding__add_lines(struct finding *finding, const struct result *result, size_t side)
{
	SCOPED(annotation) host = finding__annotate(finding, result, finding->symbol, side);
	struct change cost = annotation__scale(host, finding, side);
	SCOPED(annotation) included = finding__trace_to_included(finding, &cost, result, side);
	/* After a move, the host's own lines may show only the move, or only noise. */
	bool is_in_host = !finding->nr_included ||
			  change__difference(&cost) / change__difference(&finding->change) > MOST;

	if (included)
		finding__read_lines(finding, result, included);
	else if (host && is_in_host)
		finding__read_lines(finding, result, host);
}
