// The automatic choice of method: a first one, and sturdier ones for when it stalls.
#pragma once

#include <vector>

#include "policy/attempt.hpp"
#include "policy/options.hpp"
#include "policy/system_facts.hpp"

namespace plinthos {

/// What else the plan needs to know.
Enquiry enquiry_for(const SystemFacts& facts, const PreconditionerOptions& options);

/// From the fastest to the sturdiest. A method that the user set is the only one, but for its
/// precision, unless the options let it fall back.
std::vector<Attempt> plan_attempts(const SystemFacts& facts, const PreconditionerOptions& options,
                                   Role role);

/// A fixed operator cannot change its method within somebody else's solve. Whether the first
/// attempt is doubtful enough to be tried on a solve of its own.
bool needs_trial(const SystemFacts& facts, const PreconditionerOptions& options, Role role);

/// The stopping rule of that solve.
KrylovOptions trial_options();

/// Whether two systems with these facts get the same plan.
bool get_same_plan(const SystemFacts& a, const SystemFacts& b);

/// A longer cycle of GMRES is only run as far as the free memory allows.
constexpr int longest_usual_restart = 100;

/// The longest cycle of GMRES to run where so many vectors fit.
int restart_within(GlobalIndex free_vectors);

/// The attempt with the Krylov settings of the user. The last one ends only where it makes no
/// progress.
Attempt with_krylov_options(Attempt attempt, const KrylovOptions& options, bool is_last);

}  // namespace plinthos
