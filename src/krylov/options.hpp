// What a Krylov solve is asked, and how it can end.
#pragma once

#include <optional>
#include <vector>

namespace plinthos {

/// `stationary` repeats x += M·(b − Ax): the preconditioner is the solver.
enum class KrylovMethod { automatic, cg, gmres, bicgstab, stationary };

/// What the tolerance is relative to. `automatic` is b and the initial residual, both as given and
/// as prepared: see criterion.hpp. `prepared_rhs` is that without the initial residual.
enum class ResidualScale { automatic, rhs, initial_residual, largest_residual, none, prepared_rhs };

/// `scaled_l1` is OpenFOAM's: within a solve, the L1 norm over ‖Ax₀ − Ax̄‖₁ + ‖b − Ax̄‖₁, where x̄ is
/// the constant vector with the mean of x₀.
enum class NormType { l2, l1, max, scaled_l1 };

struct NormOptions {
  NormType type = NormType::l2;
  /// Unknown k belongs to component k mod this, and each component has a norm of its own.
  int components = 1;

  bool is_euclidean() const { return type == NormType::l2 && components == 1; }
};

/// A vector's norm, for each component.
using Norms = std::vector<double>;

struct KrylovOptions {
  KrylovMethod method = KrylovMethod::automatic;
  double tolerance = 1e-8;  ///< every component must meet it
  ResidualScale scale = ResidualScale::automatic;
  int max_iterations = 1000;
  std::optional<int> restart;  ///< the length of a GMRES cycle
  NormOptions norm;
  /// Beside a positive tolerance: it is also enough that no norm exceeds this.
  double absolute_tolerance = 0;
  /// If not, slow progress is no reason to stop or to change the method.
  bool detects_stalls = true;
  /// At the iteration limit, the result is the last iterate even where an earlier one was better.
  bool keeps_last_iterate = false;
};

/// A method has stalled when `window` iterations cut the residual by less than `least_gain`.
struct StagnationTest {
  int window = 0;
  double least_gain = 1;
};

enum class Status { converged, iteration_limit, stagnation, breakdown };

}  // namespace plinthos
