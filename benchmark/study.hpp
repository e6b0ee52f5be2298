// What the studies share: the command line, the loop over the cases, the table and the clock.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "driver/benchmark_case.hpp"
#include "driver/measure.hpp"
#include "driver/program.hpp"
#include "exec/error.hpp"
#include "table.hpp"

namespace plinthos::benchmark {

/// One case, and where its results go.
struct Trial {
  std::string name;
  const System& system;
  Options options;
  int repeats = 1;
  const Communicator& world;
  const driver::Arguments& arguments;
  Table& table;
  /// An engine that holds the case's matrix. No GPU is touched before the first call.
  std::function<Session&()> session;

  /// The time that `work` takes on the slowest rank.
  double seconds(const std::function<void()>& work) const;
  /// The least of the times that `repeats` runs return.
  double fastest(const std::function<double()>& run) const;
  /// The fastest setup and solve of the engine alone. It keeps the preconditioner.
  driver::Measurement measure() const;
  /// One more solve with the preconditioner that the engine holds.
  SolveReport solve(const KrylovOptions& krylov) const;
};

struct Study {
  std::string name;
  std::string purpose;
  std::vector<std::string> cases;   ///< the default ones
  std::vector<std::string> titles;  ///< of the table's columns
  std::function<void(const Trial&)> run;
  int repeats = 4;
  /// If set, the study is of this back end alone.
  std::optional<Backend> backend = std::nullopt;
  std::vector<driver::Flag> flags = {};  ///< its own
};

/// The study's main function.
int run(const Study& study, int argc, char** argv);

/// A time counts only with its result: throws unless the solve converged.
const SolveReport& solved(const SolveReport& report);

}  // namespace plinthos::benchmark
