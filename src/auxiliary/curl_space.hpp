// For face elements, the correction in the space of curls: C·H(E)·Cᵀ with E = Cᵀ·A·C, where H is
// the method of smoothed_space.hpp on the edges. Gradients need no correction there, as C·G = 0.
#pragma once

#include "auxiliary/smoothed_space.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Every call is collective.
class CurlSpace {
 public:
  explicit CurlSpace(const Exec& exec) : exec_(exec) {}

  /// Returns the components of Πᵀ·E·Π, whose pattern is this object's. A later call is for new
  /// values on the same mesh.
  Matrix set_up(const AuxiliarySpace& method, Storage storage, const Problem& faces, int stride);
  const LevelSummary& summary() const { return summary_; }

  void smooth_and_restrict(const double* r, NodalVector rhs);
  /// Adds to z.
  void add_correction(NodalVector y, double* z);

 private:
  Problem edge_problem(const Problem& faces);

  const Exec& exec_;
  ComponentMap C_;  ///< without the edges of fixed faces
  PackedMatrix packed_C_;
  PackedMatrix packed_Ct_;
  NodalProducts nodal_products_;
  std::optional<SmoothedSpace> edges_;
  Array<double> on_edges_;
  LevelSummary summary_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
