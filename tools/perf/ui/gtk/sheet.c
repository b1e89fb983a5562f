// SPDX-License-Identifier: GPL-2.0
#include "ui/gtk/sheet.h"

#include "lib/text.h"
#include "ui/gtk/cell.h"
#include "ui/gtk/line-list.h"

#define WIDEST_KEY 28 /* In characters, until the user drags it wider. */
#define CELL_PADDING 20 /* In pixels, as is the room for the arrow of the sort column. */
#define HEADER_PADDING 42

struct sheet_column {
	struct sheet *sheet;
	size_t index; /* In the view's list. */
	GtkColumnViewColumn *widget;
	struct cell_form form; /* GTK may ask for a new cell while a task has the view. */
};

struct sheet {
	struct sheet_opts opts;
	GtkWidget *scroller;
	GtkColumnView *table;
	LineList *lines;
	GHashTable *cells; /* The column of each GtkListItem that stands for a line now. */
	struct sheet_column *clicked; /* See sheet_column__own_up(). */
	int frames_to_scroll;
	bool drawing; /* So GTK's signals are not the user's doing. */
};

static bool sheet__is_busy(const struct sheet *sheet)
{
	return backlog__is_busy(sheet->opts.backlog);
}

static void sheet__changed(struct sheet *sheet)
{
	if (!sheet->drawing)
		sheet->opts.changed(sheet->opts.context);
}

static void sheet__select(struct sheet *sheet, size_t line)
{
	view__select(sheet->opts.view, line);
	sheet__changed(sheet);
	sheet__scroll_to_selection(sheet);
}

static void sheet__toggle_fold(struct sheet *sheet, guint line)
{
	if (sheet__is_busy(sheet))
		return;
	view__select(sheet->opts.view, line);
	sheet->opts.request(sheet->opts.context,
			    (struct view_request){ REQUEST_ACTION, .action = VIEW_TOGGLE_FOLD });
}

static const struct perf_hpp_fmt *sheet_column__fmt(const struct sheet_column *column)
{
	return &view__columns(column->sheet->opts.view)->columns.items[column->index];
}

static void arrow_pressed(GtkGestureClick *click, int count, double x, double y, void *item)
{
	const struct sheet_column *column = g_object_get_data(item, "column");

	/* Without this, the line would take two quick clicks for a double click, and fold again. */
	gtk_gesture_set_state(GTK_GESTURE(click), GTK_EVENT_SEQUENCE_CLAIMED);
	sheet__toggle_fold(column->sheet, gtk_list_item_get_position(item));
}

static void sheet_column__make_cell(struct sheet_column *column, GtkListItem *item)
{
	GtkWidget *cell = cell__new(column->form);

	g_object_set_data(G_OBJECT(item), "column", column);
	gtk_list_item_set_child(item, cell);
	if (cell__arrow(cell))
		widget__on_press(cell__arrow(cell), GDK_BUTTON_PRIMARY, arrow_pressed, item);
}

static void draw_item(void *item, void *its_column, void *unused)
{
	const struct sheet_column *column = its_column;
	const struct sheet_opts *opts = &column->sheet->opts;
	guint line = gtk_list_item_get_position(item);

	if (!gtk_column_view_column_get_visible(column->widget))
		return;
	if (sheet__is_busy(column->sheet))
		cell__clear(gtk_list_item_get_child(item));
	else if (line < view__nr_lines(opts->view))
		cell__draw(gtk_list_item_get_child(item), opts->view, line,
			   sheet_column__fmt(column));
}

static void sheet_column__bind(struct sheet_column *column, GtkListItem *item)
{
	g_hash_table_insert(column->sheet->cells, item, column);
	draw_item(item, column, NULL);
}

static void sheet__unbind(struct sheet *sheet, GtkListItem *item)
{
	g_hash_table_remove(sheet->cells, item);
}

/*
 * The view sorts, not GTK, which before 4.10 does not even say which header was clicked. But asked
 * to compare any two objects, it calls that column's sorter.
 */
static int sheet_column__own_up(const void *a, const void *b, void *context)
{
	struct sheet_column *column = context;

	column->sheet->clicked = column;
	return GTK_ORDERING_SMALLER;
}

/* The column may have been hidden since its header was clicked. */
static void handle_sort(void *context, int unused)
{
	const struct sheet_column *column = context;
	const struct sheet_opts *opts = &column->sheet->opts;
	const struct perf_hpp_list *list = view__columns(opts->view);
	struct view_request request = { REQUEST_SORT, .column = column->index };

	request.reversed = column->index == list->sort_column && !list->reversed;
	if (gtk_column_view_column_get_visible(column->widget))
		opts->request(opts->context, request);
}

static void sheet__header_clicked(struct sheet *sheet, GtkSorterChange change, GtkSorter *sorter)
{
	if (sheet->drawing)
		return;
	gtk_sorter_compare(sorter, sheet->table, sheet->lines);
	backlog__submit(sheet->opts.backlog,
			(struct user_input){ handle_sort, .context = sheet->clicked });
}

/* GTK has no setting for it. Mirroring the header also puts its arrow on the free side. */
static void sheet__align_new_header(struct sheet *sheet, bool to_right)
{
	GtkWidget *headers = gtk_widget_get_first_child(GTK_WIDGET(sheet->table));

	for (GtkWidget *header = gtk_widget_get_first_child(headers); header;
	     header = gtk_widget_get_next_sibling(header)) {
		if (to_right && !g_object_get_data(G_OBJECT(header), "aligned"))
			gtk_widget_set_direction(gtk_widget_get_first_child(header),
						 GTK_TEXT_DIR_RTL);
		g_object_set_data(G_OBJECT(header), "aligned", header);
	}
}

static struct sheet_column *sheet__insert_column(struct sheet *sheet, guint position, size_t index)
{
	struct sheet_column *column = xcalloc(1, sizeof(*column));
	GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
	g_autoptr(GtkCustomSorter) sorter =
		gtk_custom_sorter_new(sheet_column__own_up, column, NULL);
	g_autoptr(GtkColumnViewColumn) widget = gtk_column_view_column_new(NULL, factory);

	*column = (struct sheet_column){ sheet, index, .widget = widget };
	column->form = cell_form__of(sheet->opts.view, sheet_column__fmt(column));
	g_object_set_data_full(G_OBJECT(widget), "column", column, free);
	g_signal_connect_swapped(factory, "setup", G_CALLBACK(sheet_column__make_cell), column);
	g_signal_connect_swapped(factory, "bind", G_CALLBACK(sheet_column__bind), column);
	g_signal_connect_swapped(factory, "unbind", G_CALLBACK(sheet__unbind), sheet);
	g_object_set(widget, "sorter", sorter, "resizable", true, "expand", column->form.has_tree,
		     NULL);
	gtk_column_view_insert_column(sheet->table, position, widget);
	sheet__align_new_header(sheet, column->form.is_figure);
	return column;
}

/* NULL past the last one. */
static struct sheet_column *sheet__column(const struct sheet *sheet, guint position)
{
	g_autoptr(GObject) widget =
		g_list_model_get_object(gtk_column_view_get_columns(sheet->table), position);

	return widget ? g_object_get_data(widget, "column") : NULL;
}

/* The first column from @position on that has cells of @form, or else @position. */
static guint sheet__find_form(const struct sheet *sheet, guint position, struct cell_form form)
{
	const struct sheet_column *column;

	for (guint i = position; (column = sheet__column(sheet, i)); i++)
		if (!memcmp(&column->form, &form, sizeof(form)))
			return i;
	return position;
}

/* Shows the list's column @index at @position or after it, and returns the next position. */
static guint sheet__show_column(struct sheet *sheet, guint position, size_t index)
{
	const struct perf_hpp_fmt *fmt = &view__columns(sheet->opts.view)->columns.items[index];
	struct cell_form form = cell_form__of(sheet->opts.view, fmt);
	AUTO_FREE char *header = text__printable(perf_hpp_fmt__heading(fmt), SIZE_MAX);
	struct sheet_column *column;

	for (guint found = sheet__find_form(sheet, position, form); position < found; position++)
		gtk_column_view_column_set_visible(sheet__column(sheet, position)->widget, false);
	column = sheet__column(sheet, position);
	if (!column || memcmp(&column->form, &form, sizeof(form)))
		column = sheet__insert_column(sheet, position, index);
	column->index = index;
	gtk_column_view_column_set_visible(column->widget, true);
	/* A column that stays the same keeps the width that the user gave it. */
	if (g_strcmp0(header, gtk_column_view_column_get_title(column->widget)))
		g_object_set(column->widget, "title", header, "fixed-width", -1, NULL);
	return position + 1;
}

/* A new column needs a widget for each of some 200 lines, so spare ones are hidden and reused. */
static void sheet__draw_columns(struct sheet *sheet)
{
	const struct perf_hpp_list *list = view__columns(sheet->opts.view);
	const struct sheet_column *column;
	guint position = 0;

	for (size_t i = 0; i < list->columns.len; i++)
		if (!list->columns.items[i].elided)
			position = sheet__show_column(sheet, position, i);
	while ((column = sheet__column(sheet, position++)))
		gtk_column_view_column_set_visible(column->widget, false);
}

static int sheet__measure(const struct sheet *sheet, const char *text)
{
	g_autoptr(PangoLayout) layout =
		gtk_widget_create_pango_layout(GTK_WIDGET(sheet->table), text);
	int width;

	pango_layout_get_pixel_size(layout, &width, NULL);
	return width;
}

/* Left to GTK, a width would follow the lines in sight, and jump as they scroll. */
static void sheet_column__fit(const struct sheet_column *column)
{
	const struct perf_hpp_fmt *fmt = sheet_column__fmt(column);
	int width = gtk_column_view_column_get_fixed_width(column->widget);
	const char *header = gtk_column_view_column_get_title(column->widget);
	int characters = fmt->is_key ? min(fmt->width, (size_t)WIDEST_KEY) : fmt->width;
	int needed = max(characters * sheet__measure(column->sheet, "0") + CELL_PADDING,
			 sheet__measure(column->sheet, header) + HEADER_PADDING);

	if (width < 0 || (!fmt->is_key && width < needed))
		gtk_column_view_column_set_fixed_width(column->widget, needed);
}

static void sheet_column__draw_arrow(const struct sheet_column *column)
{
	const struct perf_hpp_list *list = sheet_column__fmt(column)->list;
	bool falls = sheet_column__fmt(column)->is_key == list->reversed;

	if (column->index == list->sort_column)
		gtk_column_view_sort_by_column(column->sheet->table, column->widget,
					       falls ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
}

void sheet__draw(struct sheet *sheet)
{
	const struct sheet_column *column;

	sheet->drawing = true;
	/* Without this, the former header would keep its arrow. */
	gtk_column_view_sort_by_column(sheet->table, NULL, GTK_SORT_ASCENDING);
	sheet__draw_columns(sheet);
	for (guint i = 0; (column = sheet__column(sheet, i)); i++) {
		if (!gtk_column_view_column_get_visible(column->widget))
			continue;
		sheet_column__fit(column);
		sheet_column__draw_arrow(column);
	}
	line_list__update(sheet->lines);
	g_hash_table_foreach(sheet->cells, draw_item, NULL);
	sheet->drawing = false;
}

static gboolean scroll_this_frame(GtkWidget *list, GdkFrameClock *clock, void *context)
{
	struct sheet *sheet = context;

	if (!sheet__is_busy(sheet) && gtk_widget_get_height(list) &&
	    view__nr_lines(sheet->opts.view))
		gtk_widget_activate_action(list, "list.scroll-to-item", "u",
					   (guint)view__selection(sheet->opts.view));
	return --sheet->frames_to_scroll > 0;
}

/* GTK places a line by the latest layout, so it takes a second frame to find a new one. */
void sheet__scroll_to_selection(struct sheet *sheet)
{
	if (!sheet->frames_to_scroll)
		gtk_widget_add_tick_callback(gtk_widget_get_last_child(GTK_WIDGET(sheet->table)),
					     scroll_this_frame, sheet, NULL);
	sheet->frames_to_scroll = 2;
}

void sheet__select_at(struct sheet *sheet, double x, double y)
{
	GtkWidget *picked = gtk_widget_pick(sheet->scroller, x, y, GTK_PICK_DEFAULT);

	if (picked)
		gtk_widget_activate_action(picked, "listitem.select", "(bb)", false, false);
}

enum cursor_move { UP, DOWN, PAGE_UP, PAGE_DOWN, FIRST, LAST, OUT, IN };

static const char *const move_keys[] = {
	[UP] = "Up|k",	  [DOWN] = "Down|j", [PAGE_UP] = "Page_Up", [PAGE_DOWN] = "Page_Down|space",
	[FIRST] = "Home", [LAST] = "End",    [OUT] = "Left",	    [IN] = "Right",
};

static size_t sheet__lines_per_page(const struct sheet *sheet)
{
	GtkAdjustment *range = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(sheet->table));

	return view__nr_lines(sheet->opts.view) * gtk_adjustment_get_page_size(range) /
	       max(gtk_adjustment_get_upper(range), 1.0);
}

static size_t parent_line(const struct view *view, size_t line)
{
	size_t depth = view__depth(view, line);

	while (depth && view__depth(view, line) >= depth)
		line--;
	return line;
}

static size_t sheet__destination(const struct sheet *sheet, enum cursor_move move, size_t line)
{
	size_t step = move == PAGE_UP || move == PAGE_DOWN ? sheet__lines_per_page(sheet) : 1;

	switch (move) {
	case UP:
	case PAGE_UP:
		return line - min(line, step);
	case FIRST:
		return 0;
	case LAST:
		return SIZE_MAX;
	case OUT:
		return parent_line(sheet->opts.view, line);
	default:
		return line + step;
	}
}

static void handle_move(void *context, int move)
{
	struct sheet *sheet = context;
	struct view *view = sheet->opts.view;
	size_t line = view__selection(view);

	if (!view__nr_lines(view))
		return;
	if ((move == IN && view__fold(view, line) == FOLD_CLOSED) ||
	    (move == OUT && view__fold(view, line) == FOLD_OPEN))
		sheet__toggle_fold(sheet, line);
	else
		sheet__select(sheet, sheet__destination(sheet, move, line));
}

static gboolean move_typed(GtkWidget *widget, GVariant *move, void *context)
{
	struct sheet *sheet = context;

	backlog__submit(sheet->opts.backlog,
			(struct user_input){ handle_move, sheet, g_variant_get_int32(move) });
	return TRUE;
}

static void take_focus(GtkGestureClick *click, int count, double x, double y, void *scroller)
{
	gtk_widget_grab_focus(scroller);
}

struct sheet *sheet__new(const struct sheet_opts *opts)
{
	struct sheet *sheet = xcalloc(1, sizeof(*sheet));

	sheet->opts = *opts;
	sheet->cells = g_hash_table_new(NULL, NULL);
	sheet->lines = line_list__new(opts->view, opts->backlog);
	/* GTK's focus would be a second cursor, which stays behind when the selection moves. */
	sheet->table = g_object_new(GTK_TYPE_COLUMN_VIEW, "model", sheet->lines, "can-focus", false,
				    "reorderable", false, NULL);
	sheet->scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", sheet->table, "vexpand",
				       true, NULL);

	g_signal_connect_swapped(sheet->lines, "selection-changed", G_CALLBACK(sheet__changed),
				 sheet);
	g_signal_connect_swapped(sheet->table, "activate", G_CALLBACK(sheet__toggle_fold), sheet);
	g_signal_connect_swapped(gtk_column_view_get_sorter(sheet->table), "changed",
				 G_CALLBACK(sheet__header_clicked), sheet);
	widget__on_press(sheet->scroller, GDK_BUTTON_PRIMARY, take_focus, sheet->scroller);
	for (size_t move = 0; move < ARRAY_SIZE(move_keys); move++)
		widget__on_keys(sheet->scroller, move_keys[move], move_typed, move, sheet);
	g_object_ref(sheet->table);
	return sheet;
}

void sheet__delete(struct sheet *sheet)
{
	if (!sheet)
		return;
	sheet->drawing = true;
	gtk_column_view_set_model(sheet->table, NULL);
	g_object_unref(sheet->table);
	g_object_unref(sheet->lines);
	g_hash_table_unref(sheet->cells);
	free(sheet);
}

GtkWidget *sheet__widget(const struct sheet *sheet)
{
	return sheet->scroller;
}
