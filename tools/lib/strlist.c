// SPDX-License-Identifier: GPL-2.0
#include "lib/strlist.h"

#include <stdarg.h>
#include <stdio.h>

#include "lib/vector.h"

void strlist__add(struct strlist *list, const char *text)
{
	vector__push(list, xstrdup(text));
}

void strlist__printf(struct strlist *list, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	vector__push(list, text);
}

void strlist__extend(struct strlist *list, const struct strlist *more)
{
	vector__for_each(more, text)
		strlist__add(list, *text);
}

bool strlist__has(const struct strlist *list, const char *text)
{
	vector__for_each(list, item)
		if (!strcmp(*item, text))
			return true;
	return false;
}

char *strlist__join(const struct strlist *list, const char *separator)
{
	char *text;
	size_t size;
	FILE *out = allocated(open_memstream(&text, &size));

	vector__for_each(list, item)
		fprintf(out, "%s%s", item == list->items ? "" : separator, *item);
	if (fclose(out))
		out_of_memory();
	return text;
}

char *strlist__enumerate(const struct strlist *list)
{
	if (list->len < 2)
		return strlist__join(list, "");

	AUTO_FREE char *others =
		strlist__join(&(struct strlist){ list->items, .len = list->len - 1 }, ", ");

	return xasprintf("%s and %s", others, list->items[list->len - 1]);
}

void strlist__exit(struct strlist *list)
{
	vector__for_each(list, item)
		free(*item);
	vector__exit(list);
	*list = (struct strlist){ 0 };
}
