// SPDX-License-Identifier: GPL-2.0
#include "ui/gtk/line-list.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): GObject chooses the name. */
struct _LineList {
	GObject parent;
	struct view *view;
	const struct backlog *backlog;
	guint len, selected; /* As last announced. */
};

static GType line_list__item_type(GListModel *model)
{
	return G_TYPE_OBJECT;
}

static guint line_list__len(GListModel *model)
{
	return LINE_LIST(model)->len;
}

static void *line_list__item(GListModel *model, guint line)
{
	return line < LINE_LIST(model)->len ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static gboolean line_list__is_selected(GtkSelectionModel *model, guint line)
{
	return line == LINE_LIST(model)->selected;
}

static gboolean line_list__select(GtkSelectionModel *model, guint line, gboolean unselect_rest)
{
	if (backlog__is_busy(LINE_LIST(model)->backlog))
		return TRUE;
	view__select(LINE_LIST(model)->view, line);
	line_list__update(LINE_LIST(model));
	return TRUE;
}

static void list_model_init(GListModelInterface *model)
{
	model->get_item_type = line_list__item_type;
	model->get_n_items = line_list__len;
	model->get_item = line_list__item;
}

static void selection_model_init(GtkSelectionModelInterface *model)
{
	model->is_selected = line_list__is_selected;
	model->select_item = line_list__select;
}

/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
G_DEFINE_TYPE_WITH_CODE(LineList, line_list, G_TYPE_OBJECT,
			G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init)
				G_IMPLEMENT_INTERFACE(GTK_TYPE_SELECTION_MODEL,
						      selection_model_init))

static void line_list_class_init(LineListClass *class)
{
}

static void line_list_init(LineList *list)
{
}

LineList *line_list__new(struct view *view, const struct backlog *backlog)
{
	LineList *list = g_object_new(line_list_get_type(), NULL);

	list->view = view;
	list->backlog = backlog;
	return list;
}

void line_list__update(LineList *list)
{
	guint had = list->len, was = list->selected, kept;

	list->len = view__nr_lines(list->view);
	list->selected = view__selection(list->view);
	kept = min(had, list->len);
	if (had != list->len)
		g_list_model_items_changed(G_LIST_MODEL(list), kept, had - kept, list->len - kept);
	if (was == list->selected)
		return;
	if (was < list->len)
		gtk_selection_model_selection_changed(GTK_SELECTION_MODEL(list), was, 1);
	if (list->selected < list->len)
		gtk_selection_model_selection_changed(GTK_SELECTION_MODEL(list), list->selected, 1);
}
