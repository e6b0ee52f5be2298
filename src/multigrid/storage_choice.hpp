// How narrowly a cycle can store its matrices.
#pragma once

#include "multigrid/hierarchy.hpp"
#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct Conditioning {
  /// A lower estimate of the condition number: how far the diagonal has cancelled on any level.
  double condition = 0;
  bool is_known = true;     ///< sparse factors give no estimate for the coarsest level
  bool is_balanced = true;  ///< see Scaling
  double gain = 1;          ///< brings the finest level's scaled vectors near one
};

/// Collective.
Conditioning measure_conditioning(const Exec& exec, const Hierarchy& hierarchy);

/// Rounding the cycle's entries by ε adds noise whose energy is about ε² of the reference diagonal.
/// That must stay below the energy of the smoothest mode, which is the reference over the condition
/// number.
Storage choose_storage(const Multigrid& method, const Conditioning& conditioning);

/// Whether a Krylov method can work in floats, and still gain a digit or more at a time.
bool suits_floats(const Conditioning& conditioning);

}  // namespace plinthos::PLINTHOS_BACKEND
