// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/terminal.h"

#include <fcntl.h>
#include <locale.h>
#include <newt.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <termios.h>
#include <unistd.h>

#include "lib/alloc.h"
#include "lib/vector.h"
#include "ui/tui/libslang.h"
#include "ui/tui/style.h"

/* An Esc that nothing follows within this time is the key itself. */
#define ESCAPE_DELAY_MS 25
/* Plain text, a cursor, the usual cursor keys and the main screen, without S-Lang's help. */
#define LEAVE_SCREEN "\033[m\033[?25h\033[?1l\033>\033[?1049l"

/* This is global because the signal handlers need it, and take no argument of ours. */
static struct {
	volatile sig_atomic_t taken;
	int keyboard;
	struct termios modes; /* As we found them. */
	int real_stderr, held_stderr;
	int signals[2]; /* A pipe, for those that terminal__read_key() deals with. */
	struct sigaction former[NSIG];
	VECTOR(int) unread; /* The next key last. */
} terminal;

/* S-Lang's notation: ^(xx) is a capability of the terminal. The rest are what most send. */
static const struct {
	enum key key;
	const char *sequences[5];
} special_keys[] = {
	{ KEY_UP, { "^(ku)", "\033[A", "\033OA" } },
	{ KEY_DOWN, { "^(kd)", "\033[B", "\033OB" } },
	{ KEY_RIGHT, { "^(kr)", "\033[C", "\033OC" } },
	{ KEY_LEFT, { "^(kl)", "\033[D", "\033OD" } },
	{ KEY_PAGE_UP, { "^(kP)", "\033[5~" } },
	{ KEY_PAGE_DOWN, { "^(kN)", "\033[6~" } },
	{ KEY_HOME, { "^(kh)", "\033[H", "\033OH", "\033[1~", "\033[7~" } },
	{ KEY_END, { "^(@7)", "\033[F", "\033OF", "\033[4~", "\033[8~" } },
	{ KEY_BACKTAB, { "^(kB)", "\033[Z" } },
	{ KEY_F1, { "^(k1)", "\033OP", "\033[11~" } },
	{ KEY_ENTER, { "^(@8)", "\033OM" } },
	{ KEY_ESCAPE, { "\033\033" } },
};

static void hold_stderr(void)
{
	terminal.real_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	terminal.held_stderr = memfd_create("stderr", MFD_CLOEXEC);
	dup2(terminal.held_stderr, STDERR_FILENO);
}

/* Safe in a signal handler. */
static void release_stderr(void)
{
	char text[1024];
	ssize_t len;

	dup2(terminal.real_stderr, STDERR_FILENO);
	lseek(terminal.held_stderr, 0, SEEK_SET);
	do {
		len = read(terminal.held_stderr, text, sizeof(text));
	} while (len > 0 && write(STDERR_FILENO, text, len) == len);
	close(terminal.real_stderr);
	close(terminal.held_stderr);
}

/* Safe in a signal handler, and on any thread. */
static void give_back_in_haste(void)
{
	if (!terminal.taken)
		return;
	terminal.taken = false;
	if (write(STDOUT_FILENO, LEAVE_SCREEN, strlen(LEAVE_SCREEN)) > 0)
		tcsetattr(terminal.keyboard, TCSANOW, &terminal.modes);
	release_stderr();
}

static void die(int number)
{
	give_back_in_haste();
	signal(number, SIG_DFL);
	raise(number);
}

static void defer(int number)
{
	int saved = errno;
	unsigned char byte = number;

	if (write(terminal.signals[1], &byte, 1) < 0)
		errno = saved;
}

static const struct {
	int number;
	void (*handler)(int number);
} handlers[] = {
	{ SIGHUP, die },  { SIGINT, die },  { SIGQUIT, die },	 { SIGTERM, die },
	{ SIGABRT, die }, { SIGSEGV, die }, { SIGBUS, die },	 { SIGFPE, die },
	{ SIGPIPE, die }, { SIGXCPU, die }, { SIGWINCH, defer }, { SIGTSTP, defer },
};

static void catch_signals(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(handlers); i++) {
		struct sigaction ours = { .sa_handler = handlers[i].handler,
					  .sa_flags = SA_RESTART };

		if (terminal.former[handlers[i].number].sa_handler != SIG_IGN)
			sigaction(handlers[i].number, &ours, NULL);
	}
}

/*
 * S-Lang blocks SIGTTOU, so it would take the terminal even from the background. This call stops a
 * job that is there until it is brought forward.
 */
static void await_foreground(void)
{
	tcdrain(terminal.keyboard);
	tcgetattr(terminal.keyboard, &terminal.modes);
}

/* Call it after libnewt has set the terminal's modes. Ctrl-Z then stops a whole pipeline. */
static void take(void)
{
	SLtty_set_suspend_state(true);
	terminal.taken = true;
	hold_stderr();
}

static bool is_pending(int timeout_ms)
{
	return SLang_input_pending(-timeout_ms) > 0;
}

/* A sequence that breaks off must not leave us waiting. */
static int next_byte(void)
{
	return is_pending(ESCAPE_DELAY_MS) ? (int)SLang_getkey() : 0;
}

static void define_keys(void)
{
	SLkp_init();
	SLkp_set_getkey_function(next_byte);
	for (size_t i = 0; i < ARRAY_SIZE(special_keys); i++) {
		const char *const *sequences = special_keys[i].sequences;

		for (size_t j = 0; j < ARRAY_SIZE(special_keys[i].sequences) && sequences[j]; j++)
			SLkp_define_keysym(sequences[j], special_keys[i].key);
	}
}

/* S-Lang adopts the user's locale, but our text is UTF-8 and our numbers have a point. */
static int start_newt(void)
{
	AUTO_FREE char *locale = xstrdup(setlocale(LC_ALL, NULL));
	int status = newtInit();

	setlocale(LC_ALL, locale);
	SLutf8_enable(true);
	SLsmg_utf8_enable(true);
	return status;
}

int terminal__open(bool color, struct error *err)
{
	if (!isatty(STDOUT_FILENO))
		return error__set(err, -ENOTTY, "standard output is not a terminal");
	if (SLtt_initialize(NULL))
		return error__set(err, -ENOTTY, "TERM=%s names no terminal that can show it",
				  getenv("TERM") ?: "");
	terminal.keyboard = open("/dev/tty", O_RDWR | O_CLOEXEC);
	if (terminal.keyboard < 0)
		return error__system(err, "/dev/tty");
	await_foreground();
	for (size_t i = 0; i < ARRAY_SIZE(handlers); i++)
		sigaction(handlers[i].number, NULL, &terminal.former[handlers[i].number]);
	if (pipe2(terminal.signals, O_CLOEXEC | O_NONBLOCK) || start_newt()) {
		close(terminal.keyboard);
		return error__set(err, -ENOTTY, "the terminal cannot be set up: %m");
	}
	take();
	catch_signals();
	atexit(give_back_in_haste);
	define_keys();
	styles__define(color);
	return 0;
}

void terminal__close(void)
{
	newtFinished();
	terminal.taken = false;
	release_stderr();
	for (size_t i = 0; i < ARRAY_SIZE(handlers); i++)
		sigaction(handlers[i].number, &terminal.former[handlers[i].number], NULL);
	close(terminal.signals[0]);
	close(terminal.signals[1]);
	vector__exit(&terminal.unread);
	close(terminal.keyboard);
}

static void suspend(void)
{
	newtSuspend();
	newtCursorOn();
	SLtt_flush_output();
	terminal.taken = false;
	release_stderr();
	signal(SIGTSTP, SIG_DFL);
	raise(SIGTSTP);
	await_foreground();
	catch_signals();
	newtResume();
	take();
}

struct area terminal__area(void)
{
	return (struct area){ .height = SLtt_Screen_Rows, .width = SLtt_Screen_Cols };
}

void terminal__erase(void)
{
	newtCursorOff();
	SLsmg_normal_video();
	SLsmg_gotorc(0, 0);
	SLsmg_erase_eos();
}

void terminal__show_cursor(void)
{
	newtCursorOn();
}

static void set_interrupt_key(cc_t key)
{
	struct termios modes;

	if (tcgetattr(terminal.keyboard, &modes) || modes.c_cc[VINTR] == key)
		return;
	modes.c_cc[VINTR] = key;
	tcsetattr(terminal.keyboard, TCSANOW, &modes);
}

void terminal__flush(void)
{
	set_interrupt_key(_POSIX_VDISABLE);
	newtRefresh();
}

void terminal__set_busy(void)
{
	set_interrupt_key(terminal.modes.c_cc[VINTR]);
}

/* Also puts right a screen that another program has written on. */
static int start_afresh(void)
{
	SLtt_get_screen_size();
	SLsmg_reinit_smg();
	return KEY_NONE;
}

/* What is left of a sequence that we do not know must not be taken for keys. */
static int decode_sequence(void)
{
	int key;

	if (!is_pending(ESCAPE_DELAY_MS))
		return KEY_ESCAPE;
	SLang_ungetkey(KEY_ESCAPE);
	key = SLkp_getkey();
	return key == SL_KEY_ERR ? KEY_NONE : key;
}

static int decode_key(void)
{
	unsigned int byte = SLang_getkey();

	switch (byte) {
	case SLANG_GETKEY_ERROR:
		return KEY_INTERRUPT;
	case KEY_ESCAPE:
		return decode_sequence();
	case '\n':
		return KEY_ENTER;
	case '\b':
		return KEY_BACKSPACE;
	case CONTROL('L'):
		return start_afresh();
	default:
		return byte;
	}
}

int terminal__read_key(int timeout_ms)
{
	struct pollfd sources[] = { { .fd = terminal.keyboard, .events = POLLIN },
				    { .fd = terminal.signals[0], .events = POLLIN } };
	unsigned char number;

	if (terminal.unread.len)
		return terminal.unread.items[--terminal.unread.len];
	poll(sources, ARRAY_SIZE(sources), is_pending(0) ? 0 : timeout_ms);
	if (read(terminal.signals[0], &number, 1) == 1) {
		if (number == SIGTSTP)
			suspend();
		return start_afresh();
	}
	if (sources[0].revents & (POLLHUP | POLLERR))
		return KEY_INTERRUPT;
	return is_pending(0) ? decode_key() : KEY_TIMEOUT;
}

void terminal__unread_key(int key)
{
	vector__push(&terminal.unread, key);
}
