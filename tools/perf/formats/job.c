// SPDX-License-Identifier: GPL-2.0
#include "formats/job.h"

#include <fcntl.h>

bool load_opts__want_event(const struct load_opts *opts, const char *name, const char *counts)
{
	return !opts->event || !*counts || !strcmp(opts->event, name) ||
	       !strcmp(opts->event, counts);
}

int error__no_event(struct error *err, const char *path, const char *wanted,
		    const struct strlist *present)
{
	AUTO_FREE char *list = strlist__join(present, ", ");

	return error__set(err, -EINVAL, "%s: it has no event '%s', only %s", path, wanted, list);
}

int error__unknown_format(struct error *err, const char *path)
{
	return error__set(err, -EBADMSG,
			  "%s: it is damaged, or has none of the formats that perfdelta reads: "
			  "perf.data, perf script text, pprof, folded stacks (lines like "
			  "'main;parse 40'), V8's .cpuprofile, speedscope, callgrind, cachegrind "
			  "and bpftrace's maps of stacks",
			  path);
}

struct profile *load_job__add_profile(struct load_job *job)
{
	return *vector__push(&job->profiles, profile__new(job->input->path));
}

int load_job__open_lines(const struct load_job *job, struct lines *lines, struct error *err)
{
	const struct window *window = &job->window;

	*lines = (struct lines){ .file = fdopen(fcntl(window->fd, F_DUPFD_CLOEXEC, 0), "r"),
				 .path = window->path };
	if (!lines->file)
		return error__system(err, window->path);
	lines__rewind(lines);
	return 0;
}

void load_job__exit(struct load_job *job)
{
	window__exit(&job->window);
	profiles__exit(&job->profiles);
}
