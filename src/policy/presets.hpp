// The multigrid methods that the policy starts from. Their constants were fitted to the gallery and
// to real systems; docs/methods.md describes the methods.
#pragma once

#include "method/method.hpp"
#include "policy/system_facts.hpp"

namespace plinthos {

/// Smoothed aggregation with a Chebyshev smoother, in a V-cycle.
Multigrid definite_multigrid(const SystemFacts& facts);

/// The method, in the basis where the springs that tie nodes are diagonal.
Method in_tied_basis(Method method);

/// Upwind-smoothed aggregation with block Jacobi, in a K-cycle.
Multigrid nonsymmetric_multigrid();

/// Monolithic aggregation with the Braess–Sarazin smoother, in a K-cycle.
Multigrid saddle_point_multigrid();

/// For a matrix whose diagonal dominates, with no coarse level.
Relaxation dominant_relaxation(const SystemFacts& facts);

/// How a level solves the next where a V-cycle is too weak.
CycleType strong_cycle(int level);

}  // namespace plinthos
