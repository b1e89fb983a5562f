// SPDX-License-Identifier: GPL-2.0
#include "formats/perf-script/read.h"

bool perf_script__probe(const struct window *window)
{
	return false;
}

int perf_script__read(struct load_job *job, struct error *err)
{
	return error__set(err, -ENOTSUP, "%s: its format cannot be read yet", job->input->path);
}
