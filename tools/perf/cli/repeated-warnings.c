// SPDX-License-Identifier: GPL-2.0
#include "cli/repeated-warnings.h"

#include <ctype.h>

#include "lib/text.h"

struct warning_group {
	uint32_t key; /* The text that its warnings share. */
	char **first;
	const struct profile *latest;
	size_t nr_runs;
};

/* Without the run's name, and without the words that are numbers. The caller frees it. */
static char *warning__wording(const char *warning, const char *run)
{
	char *wording = xstrdup(warning), *end = wording;

	for (const char *at = warning + (starts_with(warning, run) ? strlen(run) : 0); *at;) {
		if (isdigit((unsigned char)*at) && (end == wording || strchr(" (-", end[-1])))
			at += strspn(at, "0123456789.,");
		else
			*end++ = *at++;
	}
	*end = '\0';
	return wording;
}

void profiles__fold_warnings(const struct profiles *runs)
{
	CLEANUP(pool__exit) struct pool wordings = { 0 };
	HASHMAP(struct warning_group) groups = { 0 };

	vector__for_each(runs, run) {
		struct strlist *warnings = &(*run)->warnings;
		size_t kept = 0;

		vector__for_each(warnings, warning) {
			AUTO_FREE char *wording = warning__wording(*warning, (*run)->path);
			uint32_t key = pool__add_string(&wordings, wording);
			struct warning_group *group = hashmap__findnew(&groups, &key);

			group->nr_runs += group->latest != *run;
			group->latest = *run;
			if (group->nr_runs > 1) {
				free(*warning);
				continue;
			}
			group->first = &warnings->items[kept++];
			*group->first = *warning;
		}
		warnings->len = kept;
	}
	vector__for_each(&groups, group) {
		if (group->nr_runs == 1)
			continue;

		AUTO_FREE char *text = *group->first;

		*group->first = xasprintf("%s (likewise in %zu of the %zu runs)", text,
					  group->nr_runs, runs->len);
	}
	hashmap__exit(&groups);
}
