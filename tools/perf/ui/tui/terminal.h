/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The terminal, taken over. It is given back on every way out: terminal__close(), exit(), a fatal
 * signal or Ctrl-Z. What is written to standard error meanwhile appears then. A process has one.
 */
#pragma once

#include "lib/error.h"

#define CONTROL(letter) ((letter)&0x1f)

/* A key is a byte or one of these. */
enum key {
	KEY_NONE, /* The screen must be drawn again. */
	KEY_INTERRUPT = CONTROL('C'), /* Also when the terminal has gone. */
	KEY_TAB = '\t',
	KEY_ENTER = '\r',
	KEY_ESCAPE = '\033',
	KEY_BACKSPACE = 0x7f,
	KEY_UP = 0x1000,
	KEY_DOWN,
	KEY_LEFT,
	KEY_RIGHT,
	KEY_PAGE_UP,
	KEY_PAGE_DOWN,
	KEY_HOME,
	KEY_END,
	KEY_BACKTAB,
	KEY_F1,
	KEY_TIMEOUT,
};

/* In characters, from the top left corner. */
struct area {
	size_t row, column, height, width;
};

/* @size without @part, or nothing: a terminal may be smaller than any layout. */
static inline size_t less(size_t size, size_t part)
{
	return size > part ? size - part : 0;
}

/* Call it before other threads start, since it sets the locale for a moment. */
int terminal__open(bool color, struct error *err);
void terminal__close(void);

struct area terminal__area(void);
void terminal__erase(void);
/* Until the next terminal__erase(), the cursor is seen where the last text ended. */
void terminal__show_cursor(void);
/* Sends what was drawn. */
void terminal__flush(void);
/* Until the next terminal__flush(), Ctrl-C is a signal again, so that it still ends the program. */
void terminal__set_busy(void);
/* Waits for up to @timeout_ms, or for ever if that is negative. */
int terminal__read_key(int timeout_ms);
/* Makes @key the next that is read. */
void terminal__unread_key(int key);
