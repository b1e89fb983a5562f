/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

#include "annotate/annotate.h"
#include "ui/opts.h"

void json__print_annotation(const struct annotation *annotation, const struct ui_opts *opts,
			    FILE *out);
