// SPDX-License-Identifier: GPL-2.0
#include "ui/json/bisection.h"

#include <math.h>

json_t *json__bisection(const struct bisection *bisection)
{
	json_t *commits = json_array(), *steps = json_array(), *measured = json_array();
	double scale = pow(10, bisection->unit.decimals);

	vector__for_each(&bisection->steps, step) {
		json_t *own = json_array();

		vector__for_each(&step->commits, commit) {
			json__append(own, json_string(commit->commit.hash));
			json__append(commits, json_string(commit->commit.hash));
		}
		json__append(steps, json_pack("{so so so sb}", "commits", own, "probability",
					      json__real(step->probability), "difference",
					      json__real(step->difference / scale), "confirmed",
					      step->is_confirmed));
	}
	vector__for_each(&bisection->measured, own)
		json__append(measured,
			     json_pack("{ss so so so}", "commit", own->described.commit.hash,
				       "subject", json__text(own->described.subject), "cost",
				       json__real(own->cost / scale), "failure",
				       own->failure ? json__text(own->failure) : json_null()));
	return json_pack("{so so so so so so so so}", "commits", commits, "probability",
			 json__real(bisection__probability(bisection)), "followed",
			 json__text(bisection->subject), "unit", json__text(bisection->unit.name),
			 "steps", steps, "measured", measured, "builds",
			 json__count(bisection->nr_builds), "runs",
			 json__count(bisection->nr_runs));
}
