// The first stage of CPR, the constrained pressure residual, with true-IMPES weights.
//
// Each cell's equations are combined, with weights w_i, into one for its pressure p alone:
// a_ij = w_i·A_ij[:, p]. Fluxes cancel in a block column's sum, which leaves the accumulation, and
// w_i annihilates that sum's other columns. The result is made symmetric.
#pragma once

#include "coarsening/coarsener.hpp"

namespace plinthos::PLINTHOS_BACKEND {

std::unique_ptr<Coarsener> make_pressure_coarsener(const Exec& exec, const Coarsening& method);

}  // namespace plinthos::PLINTHOS_BACKEND
