// The method for one field's matrix, which it follows through setups for new values.
#pragma once

#include "smoothers/preconditioner.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Every call is collective.
class FieldMethod {
 public:
  /// Keeps what is asked of the last setup only if the pattern is still the same: a field's may
  /// depend on the values. Returns whether it kept anything.
  bool set_up(const Builder& build, const Method& method, Problem problem, Reuse reuse);

  void solve(const double* r, double* z) const { inverse_->solve(r, z); }
  const Traits& traits() const { return inverse_->traits(); }

 private:
  std::unique_ptr<Problem> problem_;  ///< for as long as the inverse borrows from it
  std::unique_ptr<Preconditioner> inverse_;
  double pattern_hash_ = 0;
};

}  // namespace plinthos::PLINTHOS_BACKEND
