# SPDX-License-Identifier: GPL-2.0
#
# Targets: all (the default), test, demo, bench, doc, lint, format, clean
#
#   O=FOLDER       where the output goes
#   V=1            print each command
#   WERROR=1       make warnings fatal
#   NO_NEWT=1      leave out the terminal browser
#   NO_GTK=1       leave out the window
#   NO_LIBPERL=1   leave out Perl scripts
#   SANITIZE=LIST  build with -fsanitize=LIST, in a folder of its own
#   PYTESTFLAGS=   for `test`, such as '-k zstd'
#   CASES= SCALE=  for `bench`: see scripts/bench --help
#
# Sources, tests and manual pages are found by name. Libraries are listed in scripts/deps.table.

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:

comma := ,
O ?= build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
CFLAGS ?= -O2 -g
PYTEST ?= pytest-3
SCALE ?= 1

# Optional features. Each has its libraries in scripts/deps.table, and is left out if one is missing
# or NO_FEATURE is set. Otherwise HAVE_FEATURE is defined and its folder is compiled: into the
# program, or into a plugin that alone links those libraries (see tools/lib/plugin.h).
FEATURES := NEWT GTK LIBPERL

NEWT.folder := tools/perf/ui/tui
NEWT.gives  := the terminal browser (--tui)

GTK.folder  := tools/perf/ui/gtk
GTK.gives   := the window (--gtk)
GTK.plugin  := perfdelta-gtk.so

LIBPERL.folder := tools/perf/script/perl
LIBPERL.gives  := Perl scripts (script -s)
LIBPERL.plugin := perfdelta-perl.so

WANTED := $(foreach f,$(FEATURES),$(if $(NO_$f),,$f))
$(foreach f,$(WANTED),$(eval $f.missing := $(shell scripts/deps missing $f)))
ENABLED := $(foreach f,$(WANTED),$(if $($f.missing),,$f))
PLUGGED := $(foreach f,$(ENABLED),$(if $($f.plugin),$f))
LINKED := $(filter-out $(PLUGGED),$(ENABLED))
# The patterns that match the files of these features.
files_of = $(foreach f,$(1),$($f.folder)/%)

WARNINGS := -Wall -Wextra -Wno-unused-parameter -Wmissing-prototypes -Wstrict-prototypes \
	-Wformat-security -Wundef $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
	-fno-omit-frame-pointer)
ALL_CPPFLAGS := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Itools -Itools/perf \
	-isystem $(O)/generated $(ENABLED:%=-DHAVE_%) \
	$(shell scripts/deps cflags all $(LINKED)) $(CPPFLAGS)
ALL_CFLAGS := -pthread $(WARNINGS) $(SANITIZERS) $(CFLAGS)
LIBS := $(shell scripts/deps libs all $(LINKED)) -lm -ldl $(LDLIBS)
TEST_CPPFLAGS := $(shell scripts/deps cflags test)

TESTS := tools/perf/tests
MAIN := tools/perf/perf.c
EXPORTS := tools/perf/exports.list
FOUND := $(sort $(wildcard tools/lib/*.c tools/perf/*.c tools/perf/*/*.c tools/perf/*/*/*.c))
LEFT_OUT := $(call files_of,$(filter-out $(ENABLED),$(FEATURES)))
PLUGIN_SOURCES := $(filter $(call files_of,$(PLUGGED)),$(FOUND))
SOURCES := $(filter-out $(MAIN) $(TESTS)/% $(LEFT_OUT) $(PLUGIN_SOURCES),$(FOUND))
PERL_FILES := $(sort $(shell find tools/perf/scripts/perl -name '*.p[lm]'))
UNIT_SOURCES := $(wildcard $(TESTS)/*_test.c)

PPROF := $(O)/generated/pprof.pb-c
OBJECTS := $(SOURCES:%.c=$(O)/%.o) $(PPROF).o
PLUGINS := $(foreach f,$(PLUGGED),$(O)/$($f.plugin))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(O)/%)
MANUALS := $(patsubst %.adoc,$(O)/%.1,$(wildcard Documentation/perfdelta*.adoc))

ifeq ($(V),1)
announce = @mkdir -p $(@D)
else
announce = @mkdir -p $(@D) && printf '  %-6s %s\n' $(1) $@
.SILENT:
endif

.PHONY: all test demo bench doc clean FORCE

# Building

all: $(O)/perfdelta $(O)/perf-delta $(O)/shim/perf $(PLUGINS)

# From the objects, since the archive would leave out those that only a plugin calls.
$(O)/perfdelta: $(O)/$(MAIN:.c=.o) $(OBJECTS) $(EXPORTS) $(O)/objects.stamp
	$(call announce,LINK)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -Wl,--dynamic-list=$(EXPORTS) -o $@ $(filter %.o,$^) $(LIBS)
	@$(foreach f,$(filter-out $(ENABLED),$(WANTED)), \
		echo 'note: built without $($f.gives): install $($f.missing) to get it' >&2;)

define plugin_rules
$(1).sources := $(filter $(call files_of,$(1)),$(FOUND))
$(1).objects := $$($(1).sources:%.c=$(O)/%.o)
$$($(1).objects) $$($(1).sources:%=tidy/%): private ALL_CPPFLAGS += -fPIC -fvisibility=hidden \
	$$(patsubst -I%,-isystem %,$$(shell scripts/deps cflags $(1)))
$(O)/$($(1).plugin): $$($(1).objects) $(O)/objects.stamp
	$$(call announce,LINK)
	$$(CC) $$(ALL_CFLAGS) $$(LDFLAGS) -shared -o $$@ $$($(1).objects) \
		$$(shell scripts/deps libs $(1))
endef
$(foreach f,$(PLUGGED),$(eval $(call plugin_rules,$f)))

$(O)/perf-delta: TO := perfdelta
$(O)/shim/perf: TO := ../perfdelta
$(O)/perf-delta $(O)/shim/perf: | $(O)/perfdelta
	$(call announce,LN)
	ln -sf $(TO) $@

# Scripts are found beside their plugin.
$(O)/perfdelta-perl.so: | $(PERL_FILES:tools/perf/%=$(O)/%)
$(O)/scripts/perl/%: tools/perf/scripts/perl/%
	$(call announce,CP)
	cp $< $@

$(O)/libperfdelta.a: $(OBJECTS) $(O)/objects.stamp
	$(call announce,AR)
	$(RM) $@
	$(AR) qcs $@ $(OBJECTS)

$(O)/%.o: %.c $(O)/flags.stamp | $(PPROF).h
	$(call announce,CC)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(PPROF).c $(PPROF).h &: tools/perf/profile/pprof/pprof.proto | libraries-for-all
	$(call announce,PROTO)
	protoc-c --proto_path=$(<D) --c_out=$(@D) $<

$(PPROF).o: $(PPROF).c $(O)/flags.stamp
	$(call announce,CC)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c -o $@ $<

# It counts as a system header, so that it is not linted, and -MMD leaves those out.
$(filter $(O)/tools/perf/profile/pprof/%,$(OBJECTS)): $(PPROF).h

# The assembler embeds scripts, styles and templates (see ui/embed.h), which -MMD does not see.
EMBEDDED := $(filter-out %.c %.h,$(wildcard tools/perf/ui/*.css tools/perf/ui/*/*))
$(patsubst %.c,$(O)/%.o,$(shell grep -l '^EMBED' $(FOUND))): $(EMBEDDED)

# A stamp is touched only when its text changes, which rebuilds what depends on it.
$(O)/flags.stamp: export TEXT = $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS) $(LIBS)
$(O)/objects.stamp: export TEXT = $(SOURCES) $(PLUGIN_SOURCES)
$(O)/flags.stamp $(O)/objects.stamp: FORCE | libraries-for-all
	@mkdir -p $(@D)
	@printf '%s\n' "$$TEXT" | cmp -s - $@ || printf '%s\n' "$$TEXT" >$@

libraries-for-%: FORCE
	@CC='$(CC) $(CPPFLAGS)' scripts/deps require $*

-include $(patsubst %.c,$(O)/%.d,$(FOUND))

doc: $(MANUALS)

$(O)/%.1: %.adoc $(wildcard Documentation/*.adoc Documentation/*/*.adoc)
	$(call announce,MAN)
	asciidoctor --backend=manpage --failure-level=WARN -o $@ $<

clean:
	$(RM) -r $(O)

# Running

$(UNIT_TESTS:=.o): ALL_CPPFLAGS += $(TEST_CPPFLAGS)
$(UNIT_TESTS:=.o): | libraries-for-test

$(UNIT_TESTS): %: %.o $(O)/libperfdelta.a
	$(call announce,LINK)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(shell scripts/deps libs test)

# The seed makes sets iterate alike in each of the processes that pytest starts.
test: all $(UNIT_TESTS)
	status=0; for unit in $(UNIT_TESTS); do $$unit || status=1; done; \
	PYTHONHASHSEED=0 PERFDELTA=$(O)/perfdelta $(PYTEST) -n auto $(PYTESTFLAGS) && exit $$status

demo: all
	CC='$(CC)' scripts/demo $(O)/perfdelta $(O)/demo

bench: all
	scripts/bench --scale $(SCALE) $(O)/perfdelta $(O)/bench $(CASES)

include scripts/fuzz.mk

# Checking the sources

C_FILES := $(sort $(shell find tools demo -name '*.[ch]'))
scripts_for = $(shell grep -rlE '^.!/usr/bin/env $(1)$$' .ci demo scripts)
TYPED_PYTHON = $(sort $(call scripts_for,python3) $(wildcard scripts/*.py))
TIDY_RUNS := $(addprefix tidy/,$(filter-out $(LEFT_OUT),$(filter %.c,$(C_FILES))))

.PHONY: lint lint-format lint-shell lint-python lint-perl lint-javascript lint-structure format \
	$(TIDY_RUNS)

lint: lint-format lint-shell lint-python lint-perl lint-javascript lint-structure $(TIDY_RUNS)

lint-format:
	clang-format --dry-run -Werror $(C_FILES)

lint-shell:
	shellcheck $(call scripts_for,(ba)?sh)

lint-python:
	flake8 $(TYPED_PYTHON) $(TESTS)
	mypy --strict --scripts-are-modules --cache-dir=$(O)/mypy $(TYPED_PYTHON)

# A warning does not change perl's exit status, so it may say nothing else.
lint-perl:
	! for file in $(PERL_FILES); do \
		perl -Itools/perf/scripts/perl/Perf-Trace-Util/lib -wc $$file 2>&1; \
	done | grep -v ' syntax OK$$'

lint-javascript:
	tsc --noEmit --allowJs --checkJs --strict --noUnusedLocals --noImplicitReturns \
		--target es2020 --lib es2020,dom,dom.iterable $(filter %.js,$(EMBEDDED))

lint-structure: $(patsubst %.c,$(O)/%.o,$(MAIN) $(SOURCES) $(PLUGIN_SOURCES))
	scripts/structure $^

$(TIDY_RUNS): tidy/%: | libraries-for-all libraries-for-lint $(PPROF).h
	@printf '  %-6s %s\n' TIDY $*
	clang-tidy --quiet $* -- $(ALL_CPPFLAGS) $(TEST_CPPFLAGS) $(WARNINGS) -fno-caret-diagnostics

format:
	clang-format -i $(C_FILES)
