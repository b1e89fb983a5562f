// SPDX-License-Identifier: GPL-2.0
#include "ui/json/branches.h"

#include "branch/blocks.h"
#include "branch/streams.h"
#include "ui/json-values.h"

static json_t *json__code_position(const struct names *names, const struct code_position *position)
{
	return json_pack("{so so}", "offset", json__count(position->offset), "srcline",
			 position->line == NO_LINE ?
				 json_null() :
				 json__text(names__get(names, position->line)->text));
}

static json_t *json__timing(const struct timing *timing)
{
	return json_pack("{so so}", "count", json__count(timing->count), "cycles",
			 json__real(timing__average(timing)));
}

static json_t *json__block_side(const struct names *names, const struct block_side *side)
{
	json_t *object = json__timing(&side->timing);

	json__set(object, "start",
		  side->timing.count ? json__code_position(names, &side->start) : json_null());
	json__set(object, "end",
		  side->timing.count ? json__code_position(names, &side->end) : json_null());
	return object;
}

static json_t *json__block_comparison(const struct result *result,
				      const struct program_block *block, size_t side)
{
	json_t *object = json_pack("{so}", "cycles", json__real(program_block__diff(block, side)));

	if (result->opts->cycles_hist) {
		struct spread spread = program_block__spread(block, side);
		json_t *distances = json_array();

		for (size_t i = 0; i < spread.len; i++)
			json__append(distances, json__count(spread.distances[i]));
		json__set(object, "stddev", json__real(spread.percent));
		json__set(object, "hist", distances);
	}
	return object;
}

json_t *json__blocks(const struct result *result, const struct row *row)
{
	json_t *blocks = json_array();

	for (; row; row = row__next_block(row)) {
		json_t *sides = json_array(), *comparisons = json_array();

		for (size_t side = 0; side < result->nr_sides; side++) {
			json__append(sides,
				     json__block_side(result->names, &row->block->sides[side]));
			if (side)
				json__append(comparisons,
					     json__block_comparison(result, row->block, side));
		}
		json__append(blocks,
			     json_pack("{so so}", "sides", sides, "comparisons", comparisons));
	}
	return blocks;
}

json_t *json__streams(const struct result *result, const struct streams *streams)
{
	json_t *array = json_array();

	vector__for_each(&streams->all, stream) {
		json_t *steps = json_array(), *sides = json_array();

		for (size_t i = 0; i < streams__nr_steps(streams, stream); i++) {
			AUTO_FREE char *step =
				streams__describe_step(streams, stream, i, result->names);

			json__append(steps, json__text(step));
		}
		for (size_t side = 0; side < result->nr_sides; side++) {
			json_t *object = json__timing(&stream->sides[side]);

			json__set(object, "percent",
				  json__real(streams__percent(streams, stream, side)));
			json__append(sides, object);
		}
		json__append(array, json_pack("{so so}", "steps", steps, "sides", sides));
	}
	return array;
}
