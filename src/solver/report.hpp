// What a setup built and what a solve reached.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "comm/communicator.hpp"
#include "exec/types.hpp"
#include "krylov/options.hpp"
#include "policy/options.hpp"
#include "sparse/level_summary.hpp"

namespace plinthos {

struct SetupReport {
  std::string backend;         ///< "cuda" or "host"
  std::string transport;       ///< between ranks: "none", "staged", "mpi" or "nccl"
  std::string method;          ///< the preconditioner, such as "smoothed aggregation"
  std::string precision;       ///< how its matrices are stored: "fp16", "fp32" or "fp64"
  std::string reuse = "none";  ///< what it kept of the last setup: "none", "tP", "RP" or "full"
  OptionalMethod tree;         ///< the preconditioner in full; see method_list.hpp
  std::vector<LevelSummary> levels;
  std::vector<std::string> notes;  ///< what the caller should know before a solve
  double operator_complexity = 1;
  double seconds = 0;           ///< from the matrix in the back end's memory, checks included
  double transfer_seconds = 0;  ///< bringing the matrix there
  Traffic traffic;              ///< of this rank
};

struct SolveReport {
  Status status = Status::converged;
  std::string krylov;  ///< "CG", "GMRES", "BiCGStab" or "Richardson"
  KrylovMethod krylov_method = KrylovMethod::automatic;  ///< the same
  int restart = 0;  ///< the length of a cycle, if that is GMRES
  int iterations = 0;
  double residual = 0;  ///< ‖b − Ax‖, recomputed, over what the tolerance is relative to
  std::vector<double> history;     ///< the iteration's own estimates of that, from iteration 0
  std::vector<Norms> norms;        ///< the residual's, unscaled, from iteration 0
  std::vector<std::string> notes;  ///< each change of method, and what to try after a failure
  double seconds = 0;              ///< from b in the back end's memory to the checked x there
  double transfer_seconds = 0;     ///< bringing b and x there, and x back
  Size peak_bytes = 0;             ///< the most back-end memory held since the last setup began
  Size krylov_bytes = 0;           ///< the Krylov method's own vectors, which are part of that
  Traffic traffic;                 ///< of this rank

  bool converged() const { return status == Status::converged; }
};

/// The options with the methods that ran written into them, so that they run again as they are.
Options as_run(Options options, const SetupReport& setup, const SolveReport& solve);

/// "converged", "iteration limit", "stagnation" or "breakdown".
const char* to_string(Status status);

/// The hierarchy, as a table.
std::ostream& operator<<(std::ostream& out, const SetupReport& report);
/// The outcome in a line, and the notes.
std::ostream& operator<<(std::ostream& out, const SolveReport& report);

}  // namespace plinthos
