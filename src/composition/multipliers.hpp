// Two ways with constraints that are few.
#pragma once

#include "coarsening/split_system.hpp"
#include "composition/field_method.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Collective: the augmented Lagrangian's F + G·W·B, where W = 1 / (weight·s). It is aggregated by
/// the couplings of F alone, so that no aggregate joins two bodies that can slide.
Problem augmented_lagrangian(const Exec& exec, const SplitSystem& split, Problem F, double weight);

/// Collective: for bordering, M_F·G as a full matrix. It takes one solve for each constraint.
Matrix solve_for_border(const Exec& exec, const SplitSystem& split, const FieldMethod& free_field);

}  // namespace plinthos::PLINTHOS_BACKEND
