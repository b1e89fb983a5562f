// SPDX-License-Identifier: GPL-2.0
#include "symbol/find/debuginfod.h"

#include <elfutils/debuginfod.h>
#include <stdlib.h>
#include <unistd.h>

#include "symbol/dlfunction.h"

char *debuginfod__fetch(enum debuginfod_file file, const struct build_id *id)
{
	const char *urls = getenv(DEBUGINFOD_URLS_ENV_VAR);
	void *library = urls && *urls ? dlopen(DEBUGINFOD_SONAME, RTLD_LAZY) : NULL;
	debuginfod_client *client = library ? DLFUNCTION(library, debuginfod_begin)() : NULL;
	typeof(&debuginfod_find_debuginfo) find;
	char *path = NULL;
	int fd;

	if (!client)
		return NULL;
	find = file == DEBUGINFOD_EXECUTABLE ? DLFUNCTION(library, debuginfod_find_executable) :
					       DLFUNCTION(library, debuginfod_find_debuginfo);
	fd = find(client, id->bytes, (int)id->size, &path);
	DLFUNCTION(library, debuginfod_end)(client);
	if (fd < 0)
		return NULL;
	close(fd);
	return path;
}
