// SPDX-License-Identifier: GPL-2.0
#include "ui/gtk/cell.h"

static const char *const color_styles[NR_HPP_COLORS] = {
	[HPP_PLAIN] = "plain", [HPP_WARM] = "warm", [HPP_HOT] = "hot",
	[HPP_MORE] = "more",   [HPP_LESS] = "less",
};

static const struct {
	const char *icon, *name;
} arrows[] = {
	[FOLD_NONE] = { NULL, "" },
	[FOLD_CLOSED] = { "pan-end-symbolic", "Unfold" },
	[FOLD_OPEN] = { "pan-down-symbolic", "Fold" },
};

static gboolean offer_whole_name(GtkLabel *label, int x, int y, gboolean by_key, GtkTooltip *tip,
				 void *unused)
{
	gtk_tooltip_set_text(tip, gtk_label_get_text(label));
	return pango_layout_is_ellipsized(gtk_label_get_layout(label));
}

struct cell_form cell_form__of(const struct view *view, const struct perf_hpp_fmt *fmt)
{
	return (struct cell_form){ .is_key = fmt->is_key,
				   .is_figure = !fmt->is_key && !fmt->is_word,
				   .has_tree = fmt == view__tree_column(view) };
}

/* A cell is its label, or in the tree column a box of the branches, the arrow and that label. */
GtkWidget *cell__new(struct cell_form form)
{
	GtkWidget *label = label__new(color_styles[HPP_PLAIN]), *box;

	if (form.is_key) {
		gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_MIDDLE);
		gtk_widget_set_has_tooltip(label, true);
		g_signal_connect(label, "query-tooltip", G_CALLBACK(offer_whole_name), NULL);
	} else if (form.is_figure) {
		gtk_label_set_xalign(GTK_LABEL(label), 1);
	}
	if (!form.has_tree)
		return label;

	box = box__new(GTK_ORIENTATION_HORIZONTAL, "tree");
	box__add(box, label__new("branches"));
	box__add(box, gtk_image_new());
	box__add(box, label);
	return box;
}

GtkWidget *cell__arrow(GtkWidget *cell)
{
	return GTK_IS_BOX(cell) ? gtk_widget_get_prev_sibling(gtk_widget_get_last_child(cell)) :
				  NULL;
}

static GtkWidget *cell__label(GtkWidget *cell)
{
	return cell__arrow(cell) ? gtk_widget_get_last_child(cell) : cell;
}

void cell__clear(GtkWidget *cell)
{
	label__show(cell__label(cell), "");
}

static void cell__draw_tree(GtkWidget *cell, struct view *view, size_t line)
{
	GtkWidget *arrow = cell__arrow(cell);
	enum fold fold = view__fold(view, line);

	label__show(gtk_widget_get_first_child(cell), view__branches(view, line));
	if (!g_strcmp0(gtk_image_get_icon_name(GTK_IMAGE(arrow)), arrows[fold].icon))
		return;
	gtk_image_set_from_icon_name(GTK_IMAGE(arrow), arrows[fold].icon);
	widget__name(arrow, arrows[fold].name);
}

void cell__draw(GtkWidget *cell, struct view *view, size_t line, const struct perf_hpp_fmt *fmt)
{
	GtkWidget *label = cell__label(cell);
	struct hpp_cell content;
	AUTO_FREE char *text = NULL;

	view__cell(view, line, fmt, &content);
	text = hpp_cell__text(&content);
	label__show(label, text);
	if (!gtk_widget_has_css_class(label, color_styles[content.color]))
		gtk_widget_set_css_classes(label,
					   (const char *[]){ color_styles[content.color], NULL });
	if (cell__arrow(cell))
		cell__draw_tree(cell, view, line);
}
