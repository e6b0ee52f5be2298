// A caller's matrix with its fixed rows decoupled, and with a scaling undone that hid its symmetry.
#pragma once

#include <optional>

#include "preparation/decoupling.hpp"
#include "preparation/symmetrising_scale.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// The caller's matrix, scaled, is A + couplings.
struct CleanMatrix {
  Matrix A;
  Examined examined;  ///< of A, with its asymmetry
  FixedRows fixed;
  std::optional<Matrix> couplings;
  std::optional<SymmetrisingScale> scale;
};

/// Collective. `given` has sorted rows, and the result borrows from it. One that is clean already
/// costs no copy, and one that is also symmetric no pass over its entries.
CleanMatrix clean(const Exec& exec, const Matrix& given, Examined examined, const Modes& modes,
                  ScaledSide side);

}  // namespace plinthos::PLINTHOS_BACKEND
