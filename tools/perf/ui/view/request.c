// SPDX-License-Identifier: GPL-2.0
#include "ui/view/request.h"

static void view_request__run(void *context)
{
	struct view_request *request = context;

	switch (request->kind) {
	case REQUEST_ACTION:
		request->message = view__act(request->view, request->action);
		break;
	case REQUEST_EVENT:
		view__show_event(request->view, request->event);
		break;
	case REQUEST_SORT:
		view__sort(request->view, request->column, request->reversed);
		break;
	case REQUEST_SEARCH:
		view__search(request->view, request->text);
		break;
	}
}

static const char *view_request__doing(const struct view_request *request)
{
	switch (request->kind) {
	case REQUEST_ACTION:
		return view__doing(request->view, request->action);
	case REQUEST_EVENT:
		return view__doing(request->view, VIEW_NEXT_EVENT);
	case REQUEST_SORT:
		return view__doing(request->view, VIEW_SORT_NEXT);
	default:
		return "Searching";
	}
}

struct ui_task view_request__task(struct view_request *request, struct view *view)
{
	request->view = view;
	return (struct ui_task){ view_request__doing(request), view_request__run, request,
				 .must_finish = request->kind == REQUEST_ACTION &&
						request->action == VIEW_PRINT };
}
