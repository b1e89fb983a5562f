// SPDX-License-Identifier: GPL-2.0
#include "profile/profile.h"

struct profile *profile__new(const char *path)
{
	struct profile *profile = xcalloc(1, sizeof(*profile));

	profile->path = xstrdup(path);
	profile->complete = true;
	return profile;
}

void profile__delete(struct profile *profile)
{
	if (!profile)
		return;
	free(profile->path);
	pool__exit(&profile->strings);
	vector__exit(&profile->events);
	vector__exit(&profile->dsos);
	hashmap__exit(&profile->functions);
	hashmap__exit(&profile->frames);
	hashmap__exit(&profile->inlined);
	vector__exit(&profile->stacks);
	pool__exit(&profile->source_locations);
	pool__exit(&profile->field_values);
	vector__exit(&profile->threads);
	vector__exit(&profile->labels);
	vector__exit(&profile->samples);
	hashmap__exit(&profile->calls);
	branches__delete(profile->branches);
	strlist__exit(&profile->warnings);
	free(profile);
}

void profiles__exit(struct profiles *profiles)
{
	vector__for_each(profiles, profile)
		profile__delete(*profile);
	vector__exit(profiles);
	*profiles = (struct profiles){ 0 };
}
