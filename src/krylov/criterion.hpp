// The convergence rule: from a residual's norms to the one number that must meet the tolerance.
#pragma once

#include "krylov/options.hpp"

namespace plinthos {

class Criterion {
 public:
  /// `scales` are the norms that the tolerance is relative to.
  Criterion(const KrylovOptions& options, Norms scales);

  /// The worst component, over its scale.
  double weigh(const Norms& norms) const;
  /// Takes note of an iterate's residual.
  void observe(const Norms& norms);

 private:
  Norms scales_;
  bool follows_largest_;
  double absolute_scale_;  ///< at which the tolerance is the absolute one; 0 without that
};

}  // namespace plinthos
