// SPDX-License-Identifier: GPL-2.0
#include "ui/columns/fields.h"

#include <strings.h>

static const char *const figure_names[NR_FIGURES] = {
	[FIGURE_OVERHEAD] = "overhead",
	[FIGURE_CHILDREN] = "overhead_children",
	[FIGURE_SAMPLES] = "sample",
	[FIGURE_PERIOD] = "period",
};

void hpp_fields__list(struct strlist *names)
{
	for (enum hpp_figure figure = 0; figure < NR_FIGURES; figure++)
		strlist__add(names, figure_names[figure]);
	sort_keys__list(names);
}

static int hpp_field__parse(struct hpp_field *field, const char *word, struct sort_order *order,
			    struct error *err)
{
	for (field->figure = 0; field->figure < NR_FIGURES; field->figure++)
		if (!strcasecmp(word, figure_names[field->figure]))
			return 0;
	field->key = sort_order__add_word(order, word, err);
	return field->key ? 0 : -E2BIG;
}

int hpp_fields__parse(struct hpp_fields *fields, const char *text, struct sort_order *order,
		      struct error *err)
{
	bool adds = *text == '+', has_sort_keys = order->len;
	AUTO_FREE char *words = xstrdup(text + adds);
	char *rest = words;

	*fields = (struct hpp_fields){ .replace_default = !adds };
	/* As in perf, without -s the keys of the list are all the keys. */
	if (!has_sort_keys)
		order->replaces_default = !adds;
	for (const char *word; (word = strsep(&rest, ", \t"));) {
		if (*word && fields->len == MAX_FIELDS)
			return error__set(err, -E2BIG, "-F takes at most %d fields", MAX_FIELDS);
		if (*word && hpp_field__parse(&fields->items[fields->len++], word, order, err))
			return -E2BIG;
	}
	if (!order->len)
		order->replaces_default = false;
	if (!fields->len)
		return error__set(err, -EINVAL,
				  "-F needs a list of fields, such as overhead,symbol");
	return 0;
}
