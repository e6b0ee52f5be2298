#pragma once

#include <memory>

#include "smoothers/preconditioner.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Applies the outer preconditioner, the inner and the outer again, each to the residual so far.
class Sandwich : public Preconditioner {
 public:
  /// Collective. It borrows A.
  Sandwich(const Exec& exec, const Matrix& A, std::unique_ptr<Preconditioner> outer,
           std::unique_ptr<Preconditioner> inner)
      : exec_(exec),
        outer_(std::move(outer)),
        inner_(std::move(inner)),
        A_(pack(exec, A, Storage::fp64)),
        residual_(exec, A.scalar_rows()),
        step_(exec, A.scalar_rows()) {
    description_ = inner_->description();
    description_.method += " with " + outer_->description().method;
  }

  void apply(const double* r, double* z) override {
    outer_->apply(r, z);
    for (Preconditioner* next : {inner_.get(), outer_.get()}) {
      PLINTHOS_BACKEND::apply<double>(exec_, A_, z, residual_.data(), {-1, 1, r});
      next->apply(residual_.data(), step_.data());
      combine<double>(exec_, step_.size(), z, 1, z, 1, step_.data());
    }
  }

 private:
  const Exec& exec_;
  std::unique_ptr<Preconditioner> outer_;
  std::unique_ptr<Preconditioner> inner_;
  PackedMatrix A_;
  Array<double> residual_;
  Array<double> step_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
