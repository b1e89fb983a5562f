// SPDX-License-Identifier: GPL-2.0
#include "cli/present.h"

#include "cli/browse.h"
#include "ui/ui.h"

int analysis__finish(struct analysis *analysis, struct error *err)
{
	CLEANUP(profiles__exit) struct profiles profiles = { 0 };
	int ret = analysis__browse(analysis, err);

	if (ret != NOT_BROWSED)
		return ret;
	analysis->compare.needs |= ui_opts__needs(&analysis->output.ui);
	ret = analysis__load_all(analysis, &profiles, err);
	return ret ?: analysis__compare(analysis, &profiles, err);
}

int analysis__run(struct analysis *analysis, struct error *err)
{
	return analysis__prepare(analysis, err) ?: analysis__finish(analysis, err);
}
