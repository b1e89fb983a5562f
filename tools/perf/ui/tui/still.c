// SPDX-License-Identifier: GPL-2.0
#include "ui/tui/still.h"

#include "lib/alloc.h"
#include "ui/tui/libslang.h"

struct still {
	size_t height, width;
	SLsmg_Char_Type cells[];
};

struct still *still__new(void)
{
	size_t height = less(terminal__area().height, 1), width = terminal__area().width;
	struct still *still = xcalloc(1, sizeof(*still) + height * width * sizeof(*still->cells));

	still->height = height;
	still->width = width;
	for (size_t row = 0; row < height; row++) {
		SLsmg_gotorc((int)row, 0);
		SLsmg_read_raw(&still->cells[row * width], width);
	}
	return still;
}

void still__draw(struct still *still, struct area area)
{
	for (size_t row = 0; row < min(still->height, area.height); row++) {
		SLsmg_gotorc((int)row, 0);
		SLsmg_write_raw(&still->cells[row * still->width], min(still->width, area.width));
	}
}
