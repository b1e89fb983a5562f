# SPDX-License-Identifier: GPL-2.0
# Checking the sources.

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
	shellcheck --shell=bash $(call scripts_for,bash) $(filter %.bash,$(EMBEDDED))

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

$(TIDY_RUNS): tidy/%: | libraries-for-all libraries-for-lint $(PPROF).h $(VERSION_H)
	@printf '  %-6s %s\n' TIDY $*
	clang-tidy --quiet $* -- $(ALL_CPPFLAGS) $(TEST_CPPFLAGS) $(WARNINGS) -fno-caret-diagnostics

format:
	clang-format -i $(C_FILES)
