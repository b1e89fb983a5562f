/* SPDX-License-Identifier: GPL-2.0 */
/* The symbols whose address perf records, so that we can tell how far KASLR moved the kernel. */
#pragma once

#include "lib/macros.h"

struct kernel_anchors {
	uint64_t text, stext;
};

/* Call this for every symbol. */
static inline void kernel_anchors__note(struct kernel_anchors *anchors, const char *name,
					uint64_t address)
{
	if (name[0] != '_')
		return;
	if (!strcmp(name, "_text"))
		anchors->text = address;
	else if (!strcmp(name, "_stext"))
		anchors->stext = address;
}

/* 0 if it was not seen. */
static inline uint64_t kernel_anchors__find(const struct kernel_anchors *anchors, const char *name)
{
	if (!strcmp(name, "_text"))
		return anchors->text;
	return !strcmp(name, "_stext") ? anchors->stext : 0;
}
