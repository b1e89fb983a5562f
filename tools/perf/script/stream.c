// SPDX-License-Identifier: GPL-2.0
#include "script/stream.h"

#include "lib/gunzip.h"
#include "script/sources.h"

/* Returns 1 or 0, or fails. */
static int window__starts_recording(struct window *window, struct error *err)
{
	if (S_ISDIR(window->stat.st_mode))
		return 1;
	return window__fill(window, PERF_MAGIC_SIZE, err) ?:
		       is_perf_magic(window__data(window), window__available(window));
}

/* The same for what @window unzips to, which it leaves in @plain. */
static int window__unzips_to_recording(const struct window *window, struct window *plain,
				       struct error *err)
{
	return window__clone(plain, window, err)  ?:
		       window__gunzip(plain, err) ?:
						    window__starts_recording(plain, err);
}

static int stream_summed(const struct stream_opts *opts, int fd, struct error *err)
{
	CLEANUP(profiles__exit) struct profiles profiles = { 0 };
	struct load_input input = *opts->input;
	struct load_opts load = *opts->load;

	input.fd = fd;
	load.alone = true;
	load.needs = (stream_opts__needs(opts) & ~NEED_FIELDS) | NEED_SYMBOL | NEED_STACK |
		     NEED_COMM | NEED_THREAD | NEED_CPU;
	return profiles__load(&profiles, &input, 1, &load, err) ?:
		       script__from_profile(opts, profiles.items[0], err);
}

int script__stream(const struct stream_opts *opts, struct error *err)
{
	CLEANUP(window__exit) struct window window = { 0 };
	CLEANUP(window__exit) struct window plain = { 0 };
	int status = load_input__open(opts->input, opts->load, &window, err) ?:
			     window__starts_recording(&window, err);

	if (status)
		return status < 0 ? status : script__from_recording(opts, &window, err);

	bool is_gzipped = window__is_gzipped(&window);

	/* The loader reads it from the start again, and refuses a device. */
	if (!S_ISCHR(window.stat.st_mode) && !S_ISBLK(window.stat.st_mode))
		status = window__make_seekable(&window, err);
	if (!status && is_gzipped)
		status = window__unzips_to_recording(&window, &plain, err);
	if (status)
		return status < 0 ? status : script__from_recording(opts, &plain, err);
	return stream_summed(opts, window.fd, err);
}
