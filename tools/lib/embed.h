/* SPDX-License-Identifier: GPL-2.0 */
#pragma once

/* Defines the string @name as the text of a file under tools/perf, as it was at build time. */
#define EMBED(name, path)                           \
	__asm__(".pushsection .rodata\n"            \
		".globl " #name "\n"                \
		".hidden " #name "\n" #name ":\n"   \
		".incbin \"tools/perf/" path "\"\n" \
		".byte 0\n"                         \
		".popsection");                     \
	extern const char name[] /* NOLINT(bugprone-macro-parentheses) */
