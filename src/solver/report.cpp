#include "solver/report.hpp"

#include <iomanip>
#include <ostream>

#include "exec/error.hpp"

namespace plinthos {
namespace {

std::string milliseconds(double seconds) {
  return text(std::fixed, std::setprecision(1), 1e3 * seconds, " ms");
}

std::string level_row(std::size_t number, const LevelSummary& level) {
  using std::setw;
  return text(setw(7), number, setw(13), level.unknowns, setw(7), level.block_size, setw(15),
              level.stored_values, setw(7), level.ranks, '\n');
}

}  // namespace

Options as_run(Options options, const SetupReport& setup, const SolveReport& solve) {
  options.krylov.method = solve.krylov_method;
  if (solve.krylov_method == KrylovMethod::gmres) options.krylov.restart = solve.restart;
  PreconditionerOptions& preconditioner = options.preconditioner;
  preconditioner.type = PreconditionerType::automatic;
  preconditioner.multigrid = {};
  preconditioner.method = setup.tree;
  return options;
}

const char* to_string(Status status) {
  switch (status) {
    case Status::converged:
      return "converged";
    case Status::iteration_limit:
      return "iteration limit";
    case Status::stagnation:
      return "stagnation";
    case Status::breakdown:
      break;
  }
  return "breakdown";
}

std::ostream& operator<<(std::ostream& out, const SetupReport& report) {
  out << "Plinthos on " << report.backend
      << (report.backend == "cuda" && report.transport != "none"
              ? " (" + report.transport + " transport)"
              : "")
      << ": " << report.method << " in " << report.precision
      << (report.reuse == "none" ? "" : ", reusing " + report.reuse)
      << "\n  level     unknowns  block  stored values  ranks\n";
  for (std::size_t l = 0; l < report.levels.size(); ++l) out << level_row(l, report.levels[l]);
  out << text("  operator complexity ", std::fixed, std::setprecision(2),
              report.operator_complexity, ", setup ", milliseconds(report.seconds), '\n');
  return out;
}

std::ostream& operator<<(std::ostream& out, const SolveReport& report) {
  const std::string outcome =
      report.converged() ? "converged" : text("did not converge (", to_string(report.status), ")");
  out << text(report.krylov, ' ', outcome, ": ", report.iterations, " iterations, residual ",
              std::scientific, std::setprecision(2), report.residual, ", solve ",
              milliseconds(report.seconds), '\n');
  for (const std::string& note : report.notes) out << "  " << note << '\n';
  return out;
}

}  // namespace plinthos
