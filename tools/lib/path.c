// SPDX-License-Identifier: GPL-2.0
#include "lib/path.h"

#include <libgen.h>

#include "lib/alloc.h"

char *path__folder(const char *path)
{
	AUTO_FREE char *copy = xstrdup(path);

	return xstrdup(dirname(copy));
}
