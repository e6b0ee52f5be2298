// Timed runs of setup and solve.
#pragma once

#include <ostream>
#include <vector>

#include "driver/progress_line.hpp"
#include "session/session.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::driver {

constexpr int most_repeats = 1000000;

struct Measurement {
  SetupReport setup;
  SolveReport solve;  ///< of several right-hand sides: the worst one's, with the time of all
  std::vector<SolveReport> columns;  ///< for each right-hand side

  double seconds() const { return setup.seconds + solve.seconds; }
};

struct Start {
  HostArray<double> guess;  ///< zero if it is empty on every rank
  Role role = Role::inside_solver;
  std::ostream* notes = nullptr;     ///< gets the first setup's, before the solve
  int columns = 1;                   ///< of b and the guess
  ProgressLine* progress = nullptr;  ///< on every rank or on none
};

SolveRequest from_zero(Size size, const double* b, double* x);

/// Sets up from nothing and solves, `repeats` times, and returns the fastest run. The
/// engine must hold the system's matrix. The solution is left in `x`.
Measurement measure(Session& session, const System& system, const Options& options, int repeats,
                    HostArray<double>& x, const Start& start = {});

/// The kernels of one more such run.
std::vector<ProfileEntry> profile(Session& session, const System& system, const Options& options,
                                  const Start& start = {});

}  // namespace plinthos::driver
