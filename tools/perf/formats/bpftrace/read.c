// SPDX-License-Identifier: GPL-2.0
#include "formats/bpftrace/read.h"

bool bpftrace__probe(const struct window *window)
{
	return false;
}

int bpftrace__read(struct load_job *job, struct error *err)
{
	return error__set(err, -ENOTSUP, "%s: its format cannot be read yet", job->input->path);
}
