# SPDX-License-Identifier: GPL-2.0
# Fuzzing and line coverage. Each has a build of its own. See Documentation/testing.adoc.

FUZZ_SECONDS ?= 600
FUZZ_SOURCES := $(wildcard $(TESTS)/fuzz/*.c)
SEEDS := $(O)/seeds

.PHONY: fuzz coverage

fuzz: $(SEEDS)/complete
	$(MAKE) O=$(O)/fuzz CC=clang CFLAGS='-O1 -g' SANITIZE=fuzzer-no-link,address,undefined \
		$(FEATURES:%=NO_%=1) $(O)/fuzz/fuzzer
	scripts/fuzz $(O)/fuzz/fuzzer $(SEEDS) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

$(O)/fuzzer: $(FUZZ_SOURCES:%.c=$(O)/%.o) $(O)/libperfdelta.a
	$(call announce,LINK)
	$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

# The tests' folders stay, since their recordings name the binaries in them. A test that fails is
# as good a seed as any.
$(SEEDS)/complete:
	$(RM) -r $(SEEDS)
	mkdir -p $(SEEDS)
	-PERFDELTA_SEEDS=$(abspath $(SEEDS)) $(MAKE) test PYTESTFLAGS=--basetemp=$(SEEDS)/tests
	touch $@

# gcov cannot write its counts within the tests that limit the size of files.
coverage:
	find $(O)/coverage -name '*.gcda' -delete 2>/dev/null || true
	$(MAKE) O=$(O)/coverage CC=gcc CFLAGS='-O0 -g --coverage -fprofile-update=atomic' test \
		PYTESTFLAGS='-m "not limits_file_size"'
	gcovr --root=. --filter=tools/ --exclude=$(TESTS)/ --txt=$(O)/coverage/lines.txt \
		--print-summary $(O)/coverage
