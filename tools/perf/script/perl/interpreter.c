// SPDX-License-Identifier: GPL-2.0
/* A script's life: compiled at the first sample, called for each, and ended. */
#include "lib/plugin.h"
#include "script/engine.h"

#include "script/perl/context.h"
#include "script/perl/handlers.h"

PLUGIN_EXPORT script_engine_fn perl__run;
void boot_DynaLoader(pTHX_ CV *cv);

struct engine {
	const struct script_job *job;
	PerlInterpreter *perl; /* NULL until the input has proved readable. */
	struct strlist command_line; /* Perl keeps pointers into it. */
	const struct script_sample *sample;
	HASHMAP(struct { int key; }) defined; /* The ids of the tracepoints seen so far. */
	enum { RUNNING, EXITED, DIED, NOT_COMPILED } state;
};

typedef void step_fn(pTHX_ struct engine *engine);

/* Perl leaves by the same jump for die and exit. It has printed the message of a die by then. */
static void engine__note_end(pTHX_ struct engine *engine, int otherwise)
{
	engine->state = PL_exit_flags & PERL_EXIT_EXPECTED ? EXITED : otherwise;
}

/* Takes a step unless the script has ended, and catches the jump by which it may end. */
static void engine__try(struct engine *engine, step_fn *step)
{
	dTHXa(engine->perl);
	const I32 depth = PL_scopestack_ix;
	int jumped;
	dJMPENV;

	if (engine->state != RUNNING)
		return;
	JMPENV_PUSH(jumped);
	if (jumped) {
		engine__note_end(aTHX_ engine, DIED);
	} else {
		ENTER;
		SAVETMPS;
		step(aTHX_ engine);
		FREETMPS;
	}
	while (PL_scopestack_ix > depth)
		LEAVE;
	JMPENV_POP;
	engine->sample = NULL;
}

static void begin(pTHX_ struct engine *engine)
{
	handlers__call(aTHX_ "main::trace_begin", NULL, 0);
}

static void handle_sample(pTHX_ struct engine *engine)
{
	const struct tep_event *format = engine->sample->format;

	if (format && !hashmap__find(&engine->defined, &format->id)) {
		hashmap__findnew(&engine->defined, &format->id);
		handlers__define(aTHX_ format);
	}
	handlers__sample(aTHX_ engine->sample);
}

static void end(pTHX_ struct engine *engine)
{
	handlers__call(aTHX_ "main::trace_end", NULL, 0);
	/* The $? of a command that the script ran is not its own status. */
	STATUS_ALL_SUCCESS;
}

static void define_c_subs(pTHX)
{
	newXS("DynaLoader::boot_DynaLoader", boot_DynaLoader, __FILE__); /* For XS modules. */
	context__define_subs(aTHX);
}

static void script_job__command_line(const struct script_job *job, struct strlist *words)
{
	strlist__add(words, "perfdelta");
	strlist__printf(words, "-I%s/" SCRIPTS_FOLDER "/Perf-Trace-Util/lib", job->home);
	strlist__add(words, "--");
	strlist__add(words, job->path);
	vector__for_each(job->arguments, argument)
		strlist__add(words, *argument);
	vector__push(words, NULL);
}

static void engine__start(struct engine *engine)
{
	script_job__command_line(engine->job, &engine->command_line);

	int argc = (int)engine->command_line.len - 1;
	char **argv = engine->command_line.items, **env = environ;

	setenv("PERF_EXEC_PATH", engine->job->home, true);
	/* Or Perl would change the locale for the whole program. */
	setenv("PERL_SKIP_LOCALE_INIT", "1", true);
	PERL_SYS_INIT3(&argc, &argv, &env);
	engine->perl = allocated(perl_alloc());
	perl_construct(engine->perl);
	unsetenv("PERL_SKIP_LOCALE_INIT");

	dTHXa(engine->perl);

	PL_exit_flags |= PERL_EXIT_DESTRUCT_END; /* END blocks run after trace_end. */
	PL_origalen = 1; /* Setting $0 must not write over the command line. */
	context__attach(aTHX_(&engine->sample));
	if (perl_parse(engine->perl, define_c_subs, argc, argv, NULL))
		engine__note_end(aTHX_ engine, NOT_COMPILED);
	else if (perl_run(engine->perl) || PL_exit_flags & PERL_EXIT_EXPECTED)
		engine__note_end(aTHX_ engine, DIED);
	engine__try(engine, begin);
}

static int engine__sample(void *self, const struct script_sample *sample, struct error *err)
{
	struct engine *engine = self;

	if (!engine->perl)
		engine__start(engine);
	engine->sample = engine->state == RUNNING ? sample : NULL;
	engine__try(engine, handle_sample);
	return engine->state == RUNNING ? 0 : -ECANCELED;
}

/* Runs END blocks and flushes the script's files. Returns its exit status. */
static int engine__stop(struct engine *engine)
{
	dTHXa(engine->perl);
	int status = perl_destruct(engine->perl);

	if (status && engine->state == RUNNING)
		engine__note_end(aTHX_ engine, DIED);
	perl_free(engine->perl);
	PERL_SYS_TERM();
	strlist__exit(&engine->command_line);
	hashmap__exit(&engine->defined);
	return status & UINT8_MAX;
}

int perl__run(const struct script_job *job, struct error *err)
{
	struct engine engine = { .job = job };
	struct script_sink sink = {
		.needs = NEED_SYMBOL | NEED_STACK | NEED_FIELDS,
		.parts = WHOLE_RECORD,
		.sample = engine__sample,
		.context = &engine,
	};
	int ret = job->source.feed(job->source.context, &sink, err);

	if (ret && engine.state == RUNNING) {
		if (engine.perl)
			engine__stop(&engine);
		return ret;
	}
	if (!engine.perl)
		engine__start(&engine);
	engine__try(&engine, end);

	int status = engine__stop(&engine);

	if (engine.state == NOT_COMPILED)
		return error__set(err, -EINVAL, "%s: the script does not compile", job->path);
	if (engine.state == DIED)
		return error__set(err, -EINVAL, "%s: the script died", job->path);
	return status;
}
