// SPDX-License-Identifier: GPL-2.0
#include "profile/object-namer.h"

#include "profile/source-locations.h"

struct object_namer *object_namer__new(const struct object *object,
				       const struct binary_finder *finder)
{
	struct object_namer *namer = xcalloc(1, sizeof(*namer));

	namer->object = *object;
	namer->finder = finder;
	namer->dso = dso__new(finder->dsos, &namer->object, finder->env, finder->opts);
	return namer;
}

void object_namer__delete(struct object_namer *namer)
{
	if (!namer)
		return;
	source__delete(namer->source);
	dso__delete(namer->dso);
	free(namer->why_no_source);
	free(namer);
}

struct source *object_namer__source(struct object_namer *namer)
{
	struct source_opts opts = { namer->finder->dsos, .symfs = namer->finder->opts->symfs };
	struct error err;

	if (namer->source || namer->why_no_source)
		return namer->source;
	namer->source = object__open_source(&namer->object, namer->dso, &opts, &err);
	if (!namer->source)
		namer->why_no_source = xstrdup(err.message);
	return namer->source;
}
