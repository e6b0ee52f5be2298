// Smoothing on edges or faces, before and after a correction in the nodal spaces. With S the
// smoother, V a solver of the nodal problems, and Γ = [G G′] where there are gradients:
//
//   x = S·r
//   (y, p) = V·(Πᵀ·(r − A·x), Γᵀ·r − (A·Γ)ᵀ·x)
//   x += Π·y
//   z = x + S·(r − A·x − (A·Γ)·p) + Γ·p
//
// A is scaled and narrowed as on a level of a cycle. Its rounding errors then far outweigh the
// energy of a gradient, which is why Γ·p is kept apart from x, in doubles.
#pragma once

#include "auxiliary/nodal_transfer.hpp"
#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// It comes in two halves, so that one V between them can serve several spaces. Every call is
/// collective.
class SmoothedSpace {
 public:
  /// Π has `dimension` components. Nodal vectors have the given stride.
  SmoothedSpace(const Exec& exec, const AuxiliarySpace& method, Storage storage,
                const Problem& problem, const NodalSpaces& spaces, int dimension, int stride);

  void smooth_and_restrict(const double* r, NodalVector rhs);
  /// z may be that r.
  void correct_and_smooth(NodalVector solution, double* z);

 private:
  NodalVector potentials_in(NodalVector all) const {
    return {all.values, all.stride, all.first + dimension_};
  }

  const Exec& exec_;
  int dimension_;
  Scaling scaling_;
  double gain_;  ///< brings the scaled vectors near one
  PackedMatrix A_;
  std::unique_ptr<Preconditioner> smoother_;
  std::optional<NodalTransfer> fields_;              ///< Π
  std::optional<NodalTransfer> gradients_;           ///< Γ, if there is one
  std::optional<NodalTransfer> gradient_residuals_;  ///< −A·Γ
  WorkVector b_;
  WorkVector x_;
  WorkVector spare_;
  Iterate iterate_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
