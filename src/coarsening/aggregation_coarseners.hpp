// Coarsening by aggregation. T is the tentative prolongator, which holds the near-nullspace on each
// aggregate. docs/sources.md names the papers.
#pragma once

#include "coarsening/coarsener.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Plain aggregation: P = T and R = Tᵀ.
std::unique_ptr<Coarsener> make_plain_aggregation(const Exec& exec, const Coarsening& method);

/// Smoothed aggregation: P = (I − ω·D⁻¹A)·T and R = Pᵀ.
std::unique_ptr<Coarsener> make_smoothed_aggregation(const Exec& exec, const Coarsening& method);

/// For convection: P averages T over a node's upwind neighbours, and R = Tᵀ.
std::unique_ptr<Coarsener> make_upwind_aggregation(const Exec& exec, const Coarsening& method);

/// Monolithic aggregation of a saddle point: smoothed aggregation of [F 0; 0 S] gives P, and R =
/// Pᵀ.
std::unique_ptr<Coarsener> make_field_aggregation(const Exec& exec, const Coarsening& method);

}  // namespace plinthos::PLINTHOS_BACKEND
