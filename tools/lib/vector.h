/* SPDX-License-Identifier: GPL-2.0 */
/* A growing array. All zeros is an empty one. Growing it moves its items. */
#pragma once

#include "lib/alloc.h"

#define VECTOR(type)                  \
	struct {                      \
		type *items;          \
		size_t len, capacity; \
	}

#define vector__exit(vector) free((void *)(vector)->items)

/* Makes room for @more items after the last. */
#define vector__reserve(vector, more)                                                           \
	({                                                                                      \
		__auto_type reserved_ = (vector);                                               \
		size_t wanted_ = reserved_->len + (more);                                       \
		if (unlikely(wanted_ > reserved_->capacity || !reserved_->items)) {             \
			reserved_->capacity = max(wanted_, reserved_->capacity * 3 / 2 + 2);    \
			reserved_->items = xreallocarray(reserved_->items, reserved_->capacity, \
							 sizeof(*reserved_->items));            \
		}                                                                               \
	})

/* Appends an item and returns its address. */
#define vector__push(vector, ...)                             \
	({                                                    \
		__auto_type pushed_ = (vector);               \
		typeof(*pushed_->items) value_ = __VA_ARGS__; \
		vector__reserve(pushed_, 1);                  \
		pushed_->items[pushed_->len] = value_;        \
		&pushed_->items[pushed_->len++];              \
	})

/* Appends @count items from @source. */
#define vector__append(vector, source, count)                           \
	({                                                              \
		__auto_type longer_ = (vector);                         \
		size_t added_ = (count);                                \
		vector__reserve(longer_, added_);                       \
		if (added_)                                             \
			memcpy(longer_->items + longer_->len, (source), \
			       added_ * sizeof(*longer_->items));       \
		longer_->len += added_;                                 \
	})

/* Inserts an item before the one at @index. */
#define vector__insert(vector, index, ...)                               \
	({                                                               \
		__auto_type wider_ = (vector);                           \
		size_t at_ = (index);                                    \
		typeof(*wider_->items) inserted_ = __VA_ARGS__;          \
		vector__reserve(wider_, 1);                              \
		memmove(wider_->items + at_ + 1, wider_->items + at_,    \
			(wider_->len++ - at_) * sizeof(*wider_->items)); \
		wider_->items[at_] = inserted_;                          \
	})

#define vector__last(vector) (&(vector)->items[(vector)->len - 1])

/* The body must not grow the vector. */
#define vector__for_each(vector, item)                                                            \
	for (__auto_type item = (vector)->items; item && item != (vector)->items + (vector)->len; \
	     item++)

/* @cmp is qsort_r()'s. glibc's sort is not promised to be stable: break ties in @cmp. */
#define vector__sort(vector, cmp, context)                                                     \
	({                                                                                     \
		if ((vector)->len > 1)                                                         \
			qsort_r((vector)->items, (vector)->len, sizeof(*(vector)->items), cmp, \
				context);                                                      \
	})

/* In a vector sorted by @field, how many items have it at or below @value. */
#define vector__count_up_to(vector, field, value)                      \
	({                                                             \
		size_t low_ = 0, high_ = (vector)->len;                \
		while (low_ < high_) {                                 \
			size_t middle_ = low_ + (high_ - low_) / 2;    \
			if ((vector)->items[middle_].field <= (value)) \
				low_ = middle_ + 1;                    \
			else                                           \
				high_ = middle_;                       \
		}                                                      \
		low_;                                                  \
	})
