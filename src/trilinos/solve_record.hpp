// What a solver manager's last solve did, and how Belos's verbosity prints it.
#pragma once

#include <functional>
#include <iosfwd>
#include <optional>
#include <vector>

#include "solver/option_row.hpp"
#include "solver/report.hpp"

namespace plinthos {

struct SolveRecord {
  std::optional<SetupReport> hierarchy;  ///< empty under the application's own preconditioner
  std::vector<SolveReport> columns;      ///< one for each right-hand side
  double check_seconds = 0;
  double setup_seconds = 0;
  double solve_seconds = 0;

  int iterations() const;
  double residual() const;
  bool ended_by(Status status) const;
  bool converged() const;
};

/// The hierarchy, each outcome and the times.
std::ostream& operator<<(std::ostream& out, const SolveRecord& record);

/// Prints what the settings ask for, if it has a stream.
class SolveLog {
 public:
  SolveLog(std::ostream* out, const Settings& settings) : out_(out), settings_(settings) {}

  void hierarchy(const SetupReport& report) const;
  /// Empty or not alike on all ranks, since it may change how often the engine waits for the GPU.
  std::function<void(int, double)> progress() const;
  void outcome(const SolveReport& report) const;
  void times(const SolveRecord& record) const;

 private:
  bool prints(int message_types) const;

  std::ostream* out_;
  Settings settings_;
};

}  // namespace plinthos
