/* SPDX-License-Identifier: GPL-2.0 */
/* The file format of speedscope, which py-spy, rbspy, dotnet-trace and others write. */
#pragma once

#include "formats/job.h"

int speedscope__read(struct load_job *job, struct error *err);
