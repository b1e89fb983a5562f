/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

/* The folder that holds @path, for the caller to free. */
char *path__folder(const char *path);
