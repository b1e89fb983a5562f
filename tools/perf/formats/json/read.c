// SPDX-License-Identifier: GPL-2.0
#include "formats/json/read.h"

bool json_profile__probe(const struct window *window)
{
	return false;
}

int json_profile__read(struct load_job *job, struct error *err)
{
	return error__set(err, -ENOTSUP, "%s: its format cannot be read yet", job->input->path);
}
