// What the elements of a definite problem show, that aggregation alone would miss.
#pragma once

#include "coarsening/problem.hpp"
#include "policy/system_facts.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: gives the problem its embedded space, if it has one, and tells of its elements.

Elements examine_elements(const Exec& exec, Problem& problem, const MatrixFacts& facts,
                          const Points& points);

}  // namespace plinthos::PLINTHOS_BACKEND
