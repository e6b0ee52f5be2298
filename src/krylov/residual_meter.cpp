#include "krylov/residual_meter.hpp"

#include <cfloat>

#include "sparse/residual.hpp"

namespace plinthos::PLINTHOS_BACKEND {

ResidualMeter::ResidualMeter(const LinearSystem& system, const NormOptions& options)
    : system_(system),
      is_euclidean_(options.is_euclidean()),
      norm_(system.exec, system.comm, system.size, options) {
  const Preparation& preparation = system.preparation;
  if (preparation.row_scale != nullptr || preparation.equilibration != nullptr)
    weighted_ = Array<double>(system.exec, system.size);
  if (const Matrix* A = system.entries)
    A->halo->reserve(system.exec, A->width * Size{sizeof(double)});
}

const LinearMap& ResidualMeter::callers_matrix() const {
  return system_.callers_matrix ? system_.callers_matrix : system_.matrix;
}

void ResidualMeter::recompute(const double* b, const double* x, double* r) {
  if (system_.entries != nullptr) return residual(system_.exec, *system_.entries, x, b, r);
  callers_matrix()(x, r);
  combine(system_.exec, system_.size, r, 1, b, -1, r);
}

ResidualMeter::Reading ResidualMeter::measure(const double* x, double* r,
                                              std::optional<double> known_norm) {
  Reading reading;
  reading.euclidean = known_norm ? *known_norm : norm_.euclidean(r);
  reading.residual[whole] = norm_(r, reading.euclidean);
  if (const FixedRows* fixed = system_.preparation.fixed; fixed != nullptr) {
    clear_rounding(system_.exec, *fixed, x, r);
    reading.euclidean = norm_.euclidean(r);
    reading.residual[settled] = norm_(r, reading.euclidean);
  }
  measure_scaled(r, reading);
  return reading;
}

void ResidualMeter::measure_scaled(double* r, Reading& reading) {
  const Preparation& preparation = system_.preparation;
  if (preparation.row_scale != nullptr) {
    multiply_entries(system_.exec, *preparation.row_scale, r, r);
    reading.euclidean = norm_.euclidean(r);
    reading.residual[scaled] = norm_(r, reading.euclidean);
  }
  if (preparation.equilibration != nullptr) {
    multiply_entries(system_.exec, *preparation.equilibration, r, weighted_.data());
    reading.residual[equilibrated] = norm_(weighted_.data());
  }
}

Residual ResidualMeter::floor(const double* b, const double* x, double* scratch) {
  if (system_.entries != nullptr) {
    residual_bound(system_.exec, *system_.entries, x, b, DBL_EPSILON, scratch);
  } else {
    // A product with x times random signs is about a third as large as one with all magnitudes.
    constexpr double magnitudes_over_random = 3;
    Array<double> shaken = noise_vector(system_.exec, 0, system_.size);
    multiply_entries(system_.exec, shaken, x, shaken.data());
    system_.comm.checkpoint();
    callers_matrix()(shaken.data(), scratch);
    combine(system_.exec, system_.size, scratch, magnitudes_over_random * DBL_EPSILON, scratch,
            DBL_EPSILON, b);
  }
  if (const FixedRows* fixed = system_.preparation.fixed)
    clear_fixed(system_.exec, fixed->rows, scratch);
  Reading reading;
  reading.residual[whole] = norm_(scratch);
  measure_scaled(scratch, reading);
  return reading.residual;
}

bool ResidualMeter::reads_residuals() const {
  return !is_euclidean_ || system_.preparation.row_scale != nullptr;
}

Residual ResidualMeter::estimate(const Reading& start, const double* r, double share) {
  Residual now;
  if (const Array<double>* scale = system_.preparation.row_scale) {
    divide_entries(system_.exec, *scale, r, weighted_.data());
    now[whole] = norm_(weighted_.data());
  } else {
    now[whole] = norm_(r, share);
  }
  for (double& norm : now[whole]) norm *= start.euclidean;
  for (const Measure measure : {scaled, equilibrated}) {
    now[measure] = start.residual[measure];
    for (double& norm : now[measure]) norm *= share;
  }
  return now;
}

}  // namespace plinthos::PLINTHOS_BACKEND
