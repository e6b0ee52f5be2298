// What a sparse LU factorisation is predicted to cost.
#pragma once

#include <limits>

namespace plinthos {

/// The factors' indices have 32 bits, and SuperLU sizes its first arrays as multiples of A's.
constexpr double most_direct_unknowns = 2e7;
constexpr double most_direct_entries = 7e7;
constexpr double most_factor_entries = 1.4e9;

/// Times are for one core of today with an ordinary BLAS. They are modelled and not measured, so
/// that every run and every rank decides alike.
struct Forecast {
  double unknowns = 0;
  double entries = 0;  ///< of the matrix
  double factor_entries = 0;
  double operations = 0;
  /// If not, the count was given up at a limit, and the true figures are larger.
  bool is_complete = false;

  double seconds() const {
    return 5e-7 * unknowns + 1e-7 * entries + 2e-8 * factor_entries + 4e-10 * operations;
  }
  /// On the host of the first rank.
  double bytes() const { return 250 * unknowns + 50 * entries + 14 * factor_entries; }
  bool is_within_indices() const {
    return unknowns <= most_direct_unknowns && entries <= most_direct_entries &&
           factor_entries <= most_factor_entries;
  }
};

/// What a factorisation may cost.
struct Allowance {
  double bytes = std::numeric_limits<double>::infinity();
  double seconds = std::numeric_limits<double>::infinity();

  bool covers(const Forecast& cost) const {
    return cost.is_within_indices() && cost.bytes() <= bytes && cost.seconds() <= seconds;
  }
};

}  // namespace plinthos
