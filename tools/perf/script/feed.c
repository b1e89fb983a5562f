// SPDX-License-Identifier: GPL-2.0
#include "script/feed.h"

#include "formats/format.h"
#include "script/sources.h"

/* Only a recording has an order. Any other input is loaded as a profile first. */
int script__feed(const struct feed_opts *opts, struct error *err)
{
	struct load_opts load = *opts->load;
	SCOPED(dsos) dsos = dsos__new();
	CLEANUP(load_job__exit) struct load_job job = { opts->input, &load, .dsos = dsos };

	load.alone = true;
	load.needs = (feed_opts__needs(opts) & ~NEED_FIELDS) | NEED_SYMBOL | NEED_STACK |
		     NEED_COMM | NEED_THREAD | NEED_CPU;

	int ret = load_job__open(&job, err);

	if (!ret && load_job__is_recording(&job))
		return script__from_recording(opts, &job, err);
	ret = ret ?: load_job__read(&job, err);
	return ret ?: script__from_profile(opts, job.profiles.items[0], err);
}
