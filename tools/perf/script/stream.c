// SPDX-License-Identifier: GPL-2.0
#include "script/stream.h"

#include "script/sources.h"

struct diversion {
	const struct stream_opts *opts;
	bool taken;
};

static int diversion__take(struct window *window, void *self, struct error *err)
{
	struct diversion *diversion = self;

	diversion->taken = true;
	return script__from_recording(diversion->opts, window, err);
}

/* The loader tells the formats apart. Only a recording has an order, so the others are summed. */
int script__stream(const struct stream_opts *opts, struct error *err)
{
	CLEANUP(profiles__exit) struct profiles profiles = { 0 };
	struct diversion diversion = { .opts = opts };
	struct load_opts load = *opts->load;

	load.alone = true;
	load.needs = (stream_opts__needs(opts) & ~NEED_FIELDS) | NEED_SYMBOL | NEED_STACK |
		     NEED_COMM | NEED_THREAD | NEED_CPU;
	load.divert = diversion__take;
	load.progress_context = &diversion;

	int ret = profiles__load(&profiles, opts->input, 1, &load, err);

	return ret || diversion.taken ? ret : script__from_profile(opts, profiles.items[0], err);
}
