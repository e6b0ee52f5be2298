// The methods for coupled fields: field splits for saddle points, and CPR for reservoirs.
// docs/fields.md describes them.
#pragma once

#include "policy/attempt.hpp"
#include "policy/options.hpp"
#include "policy/system_facts.hpp"

namespace plinthos {

/// The kinds of saddle point that get different splits.
enum class SplitKind {
  none,  ///< monolithic aggregation does better
  bordered,
  augmented,
  mass_like,  ///< as Darcy's flow
  diffusive,  ///< as Stokes's flow and poroelasticity
  convective,
};

/// It is `none` only unless it `insists`.
SplitKind split_kind(const SystemFacts& facts, bool insists);

/// The facts must hold a split.
Attempt field_split_attempt(const SystemFacts& facts, const MultigridOptions& options, Role role);

/// The facts must hold a pressure.
Attempt cpr_attempt(const SystemFacts& facts, const MultigridOptions& options, Role role);

/// Smoothed aggregation of the nodes of velocity and pressure.
Attempt stabilised_flow_attempt(const MultigridOptions& options, Role role);

/// Whether two systems get the same field split, or both none.
bool get_same_split(const SystemFacts& a, const SystemFacts& b);

}  // namespace plinthos
