// SPDX-License-Identifier: GPL-2.0
#include "symbol/demangle/demanglers.h"

#include <setjmp.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "lib/alloc.h"
#include "symbol/limits.h"

#define LIBIBERTY_H /* Keeps out libiberty.h, whose names clash with ours. */
#include <libiberty/demangle.h>

#ifndef sigev_notify_thread_id /* Older glibc lacks the name. */
#define sigev_notify_thread_id _sigev_un._tid
#endif

/* D's demangler has no callback, and no bound on its recursion. */
enum { MAX_D_LENGTH = 4096, MAX_D_MEMORY = 16 << 20 };

/* The D name that this thread is demangling. The allocator is all that we see of the work. */
static _Thread_local struct {
	char *mangled;
	size_t length, allocated;
} d_name;

/* libiberty's D demangler calls these. Its own pair would bring a second xcalloc() with it. */
void *xrealloc(void *memory, size_t size);
void *xmalloc(size_t size);

void *xrealloc(void *memory, size_t size)
{
	/* Finding its input at an end, the demangler frees what it has and fails. */
	d_name.allocated += size;
	if (d_name.mangled && d_name.allocated > MAX_D_MEMORY)
		memset(steal(d_name.mangled), 0, d_name.length);
	return xreallocarray(memory, size, 1);
}

void *xmalloc(size_t size)
{
	return xrealloc(NULL, size);
}

char *demangle_d(char *name)
{
	AUTO_FREE char *readable = NULL;

	d_name = (typeof(d_name)){ name, strlen(name), 0 };
	if (d_name.length <= MAX_D_LENGTH)
		readable = dlang_demangle(name, DMGL_NO_OPTS);
	if (!steal(d_name.mangled) || !readable || strlen(readable) > MAX_NAME_LENGTH)
		return NULL;
	return steal(readable);
}

struct output {
	jmp_buf give_up;
	size_t length;
	char text[MAX_NAME_LENGTH];
};

static void output__append(const char *text, size_t length, void *context)
{
	struct output *output = context;

	if (length > sizeof(output->text) - output->length)
		longjmp(output->give_up, 1);
	memcpy(output->text + output->length, text, length);
	output->length += length;
}

char *demangle_rust(const char *name)
{
	struct output output;

	output.length = 0;
	if (setjmp(output.give_up))
		return NULL;
	if (!rust_demangle_callback(name, DMGL_NO_OPTS, output__append, &output))
		return NULL;
	return xstrndup(output.text, output.length);
}

/*
 * To expand a pack or to parse a conversion operator, the C++ demangler can take twice as long for
 * every few bytes, and print nothing meanwhile.
 */
static bool may_spin(const char *name)
{
	enum { HARMLESS_LENGTH = 80 };

	return strlen(name) > HARMLESS_LENGTH &&
	       (strstr(name, "Dp") || strstr(name, "sp") || strstr(name, "sZ") ||
		strstr(name, "sP") || strstr(name, "cv"));
}

/* The C++ demangler works on the stack and takes no lock, so it can be left at any point. */
static void output__time_out(int number, siginfo_t *info, void *unused)
{
	if (info->si_code == SI_TIMER)
		longjmp(((struct output *)info->si_value.sival_ptr)->give_up, 1);
}

static bool output__create_timer(struct output *output, timer_t *timer)
{
	struct sigaction action = { .sa_sigaction = output__time_out,
				    .sa_flags = SA_SIGINFO | SA_NODEFER };
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
				  .sigev_signo = SIGVTALRM,
				  .sigev_value.sival_ptr = output,
				  .sigev_notify_thread_id = gettid() };
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGVTALRM);
	return !sigaction(SIGVTALRM, &action, NULL) &&
	       !pthread_sigmask(SIG_UNBLOCK, &signals, NULL) &&
	       !timer_create(CLOCK_THREAD_CPUTIME_ID, &event, timer);
}

char *demangle_cplusplus(const char *name, bool with_signature)
{
	/* Thousands of times the processor time that a real name takes. */
	static const struct itimerspec limit = { .it_value.tv_nsec = 100000000 };
	struct output output;
	timer_t timer;
	const volatile bool timed = may_spin(name) && output__create_timer(&output, &timer);
	volatile bool done = false;

	output.length = 0;
	if (!setjmp(output.give_up)) {
		if (timed)
			timer_settime(timer, 0, &limit, NULL);
		done = cplus_demangle_v3_callback(
			name, with_signature ? DMGL_PARAMS | DMGL_ANSI : DMGL_NO_OPTS,
			output__append, &output);
	}
	if (timed)
		timer_delete(timer);
	return done ? xstrndup(output.text, output.length) : NULL;
}
