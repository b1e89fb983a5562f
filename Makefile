# SPDX-License-Identifier: GPL-2.0
O ?= build
CFLAGS ?= -O2 -g
PACKAGES := libelf libdw libzstd jansson
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Wall -Wextra -Wno-unused-parameter -pthread \
	-Itools -Itools/perf $(shell pkg-config --cflags $(PACKAGES)) $(CFLAGS)
LIBS := $(shell pkg-config --libs $(PACKAGES)) -liberty -lm
SOURCES := $(filter-out tools/perf/tests/%,$(wildcard tools/lib/*.c tools/perf/*.c tools/perf/*/*.c tools/perf/ui/*/*.c))
OBJECTS := $(SOURCES:%.c=$(O)/%.o)

$(O)/perfdelta: $(OBJECTS)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(O)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)
