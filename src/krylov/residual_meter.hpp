// Recomputes the caller's residual, and takes each of its measures.
#pragma once

#include "krylov/criterion.hpp"
#include "krylov/iteration.hpp"
#include "krylov/residual_norm.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Every call is collective, and waits.
class ResidualMeter {
 public:
  /// It borrows the system.
  ResidualMeter(const LinearSystem& system, const NormOptions& options);

  struct Reading {
    Residual residual;
    double euclidean = 0;  ///< the norm of the vector that measuring left
  };

  ResidualNorm& norm() { return norm_; }

  /// r = b − A·x
  void recompute(const double* b, const double* x, double* r);

  /// Turns the residual r of x into the Krylov method's own: settled and scaled. Its Euclidean norm
  /// saves a pass if it is known.
  Reading measure(const double* x, double* r, std::optional<double> known_norm = {});

  /// The measures of ε·(|A|·|x| + |b|), which bounds what rounding x leaves. It overwrites
  /// `scratch`.
  Residual floor(const double* b, const double* x, double* scratch);

  /// Whether `estimate` needs the vector.
  bool reads_residuals() const;

  /// The measures within a run that began at `start`, whose normalised residual is now r, of norm
  /// `share`. Those that would cost a pass are taken to have fallen as that norm has.
  Residual estimate(const Reading& start, const double* r, double share);

 private:
  const LinearMap& callers_matrix() const;
  void measure_scaled(double* r, Reading& reading);

  const LinearSystem& system_;
  bool is_euclidean_;
  ResidualNorm norm_;
  Array<double> weighted_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
