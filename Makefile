# SPDX-License-Identifier: GPL-2.0
#
# Targets: all (the default), check, test, demo, bench, doc, clean
#          install, uninstall, dist, deb, distcheck   in scripts/install.mk
#          lint, format                               in scripts/lint.mk
#          fuzz, coverage                             in scripts/fuzz.mk
#
#   O=FOLDER       where the output goes
#   V=1            print each command
#   WERROR=1       make warnings fatal
#   NO_NEWT=1      leave out the terminal browser
#   NO_GTK=1       leave out the window
#   NO_LIBPERL=1   leave out Perl scripts
#   SANITIZE=LIST  build with -fsanitize=LIST, in a folder of its own
#   PYTESTFLAGS=   for `check` and `test`, such as '-k zstd'
#   CASES= SCALE=  for `bench`: see scripts/bench --help
#
# Sources, tests and manual pages are found by name. Libraries are listed in scripts/deps.table.

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:

VERSION := 0.1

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
LIBS := $(shell scripts/deps libs all $(LINKED)) -lm -ldl -lrt $(LDLIBS)
TEST_CPPFLAGS := $(shell scripts/deps cflags test)

TESTS := tools/perf/tests
MAIN := tools/perf/perf.c
EXPORTS := tools/perf/exports.list
FOUND := $(sort $(wildcard tools/lib/*.c tools/perf/*.c tools/perf/*/*.c tools/perf/*/*/*.c))
LEFT_OUT := $(call files_of,$(filter-out $(ENABLED),$(FEATURES)))
PLUGIN_SOURCES := $(filter $(call files_of,$(PLUGGED)),$(FOUND))
SOURCES := $(filter-out $(MAIN) $(TESTS)/% $(LEFT_OUT) $(PLUGIN_SOURCES),$(FOUND))
PERL_FILES := $(sort $(shell find tools/perf/scripts/perl -name '*.p[lm]'))
UNIT_SOURCES := $(wildcard $(TESTS)/unit/*_test.c)

PPROF := $(O)/generated/pprof.pb-c
VERSION_H := $(O)/generated/version.h
OBJECTS := $(SOURCES:%.c=$(O)/%.o) $(PPROF).o
PLUGINS := $(foreach f,$(PLUGGED),$(O)/$($f.plugin))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(O)/%)
# A page whose title is that of a manual in section 7: gate.adoc becomes perfdelta-gate.7.
TOPICS := $(shell grep -l '^= perfdelta-.*(7)$$' Documentation/*.adoc)
MANUALS := $(patsubst %.adoc,$(O)/%.1,$(wildcard Documentation/perfdelta*.adoc)) \
	$(TOPICS:Documentation/%.adoc=$(O)/Documentation/perfdelta-%.7)

ifeq ($(V),1)
announce = @mkdir -p $(@D)
else
announce = @mkdir -p $(@D) && printf '  %-6s %s\n' $(1) $@
.SILENT:
endif

.PHONY: all check test demo bench doc clean FORCE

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

$(PPROF).c $(PPROF).h &: tools/perf/formats/pprof/pprof.proto | libraries-for-all
	$(call announce,PROTO)
	protoc-c --proto_path=$(<D) --c_out=$(@D) $<

$(PPROF).o: $(PPROF).c $(O)/flags.stamp
	$(call announce,CC)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c -o $@ $<

# These count as system headers, so that they are not linted, and -MMD leaves those out.
$(filter $(O)/tools/perf/formats/pprof/%,$(OBJECTS)): $(PPROF).h
$(O)/$(MAIN:.c=.o): $(VERSION_H)

# The assembler embeds scripts, styles and templates (see lib/embed.h), which -MMD does not see.
EMBEDDED := $(filter-out %.c %.h,$(wildcard tools/perf/ui/*/* tools/perf/cli/* \
	tools/perf/revisions/*))
$(patsubst %.c,$(O)/%.o,$(shell grep -l '^EMBED' $(FOUND))): $(EMBEDDED)

define VERSION_TEXT
#define PERFDELTA_VERSION "$(VERSION)"
#define PERFDELTA_FEATURES $(foreach f,$(FEATURES), \
	{ "$f", "$($f.gives)", $(if $(filter $f,$(ENABLED)),true,false) },)
endef

# A stamp is touched only when its text changes, which rebuilds what depends on it.
$(O)/flags.stamp: export TEXT = $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS) $(LIBS)
$(O)/objects.stamp: export TEXT = $(SOURCES) $(PLUGIN_SOURCES)
$(VERSION_H): export TEXT = $(VERSION_TEXT)
$(O)/flags.stamp $(O)/objects.stamp $(VERSION_H): FORCE | libraries-for-all
	@mkdir -p $(@D)
	@printf '%s\n' "$$TEXT" | cmp -s - $@ || printf '%s\n' "$$TEXT" >$@

libraries-for-%: FORCE
	@CC='$(CC) $(CPPFLAGS)' scripts/deps require $*

-include $(patsubst %.c,$(O)/%.d,$(FOUND))

doc: $(MANUALS)

PAGES := $(wildcard Documentation/*.adoc Documentation/*/*.adoc)
MAKE_MANUAL = asciidoctor --backend=manpage --failure-level=WARN -o $@ $<

$(O)/%.1: %.adoc $(PAGES)
	$(call announce,MAN)
	$(MAKE_MANUAL)

$(O)/Documentation/perfdelta-%.7: Documentation/%.adoc $(PAGES)
	$(call announce,MAN)
	$(MAKE_MANUAL)

clean:
	$(RM) -r $(O)

# Running

$(UNIT_TESTS:=.o): ALL_CPPFLAGS += $(TEST_CPPFLAGS)
$(UNIT_TESTS:=.o): | libraries-for-test

$(UNIT_TESTS): %: %.o $(O)/libperfdelta.a
	$(call announce,LINK)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(shell scripts/deps libs test)

# The seed makes sets iterate alike in each of the processes that pytest starts.
check test: all $(UNIT_TESTS)
	status=0; for unit in $(UNIT_TESTS); do $$unit || status=1; done; \
	PYTHONHASHSEED=0 PERFDELTA=$(O)/perfdelta $(PYTEST) -n auto $(SELECTION) $(PYTESTFLAGS) && \
		exit $$status

check: private SELECTION := $(TESTS)/cli -m 'not slow'

demo: all
	CC='$(CC)' demo/run $(O)/perfdelta $(O)/demo

bench: all
	scripts/bench --scale $(SCALE) $(O)/perfdelta $(O)/bench $(CASES)
	$(if $(CASES)$(NO_NEWT),,scripts/key-latency $(O)/perfdelta \
		$(O)/bench/fp-x$(SCALE).old.data $(O)/bench/fp-x$(SCALE).new.data)

include scripts/fuzz.mk scripts/install.mk scripts/lint.mk
