#include "amgx/statistics.hpp"

#include <cmath>
#include <iomanip>

#include "exec/error.hpp"

namespace plinthos::amgx {
namespace {

using std::setw;

/// Below this verbosity_level, only the residuals are printed.
constexpr int full_verbosity = 3;

bool asks(const Scope& scope, const char* key) {
  return scope.flag(key) && scope.integer("verbosity_level") >= full_verbosity;
}

std::string columns(const Norms& numbers,
                    std::ios_base& (*notation)(std::ios_base&) = std::scientific, int digits = 6) {
  std::string row;
  for (const double number : numbers)
    row += text(notation, std::setprecision(digits), setw(15), number);
  return row;
}

/// The factor by which each norm fell in a step, on average.
Norms rates(const Norms& before, Norms after, int steps) {
  for (std::size_t c = 0; c < after.size(); ++c)
    after[c] = before[c] > 0 && steps > 0 ? std::pow(after[c] / before[c], 1.0 / steps) : 0;
  return after;
}

std::string residual_table(const SolveReport& solve) {
  const Norms& first = solve.norms.front();
  const Norms& last = solve.norms.back();
  const auto width = static_cast<int>(15 * first.size());
  const std::string indent(9, ' ');
  const std::string rule = indent + std::string(26 + 2 * width, '-') + '\n';
  const double gigabytes = static_cast<double>(solve.peak_bytes) * 0x1p-30;
  const std::string memory = text(std::fixed, std::setprecision(4), setw(20), gigabytes);
  std::string table = text(setw(15), "iter", setw(20), "Mem Usage (GB)", setw(15), "residual",
                           setw(width), "rate", '\n', rule);
  table += text(setw(15), "Ini", memory, columns(first), '\n');
  for (int k = 0; k < solve.iterations; ++k) {
    table += text(setw(15), k, memory, columns(solve.norms[k + 1]),
                  columns(rates(solve.norms[k], solve.norms[k + 1], 1), std::fixed, 4), '\n');
  }
  const auto line = [&](const char* label, const std::string& value) {
    return text(indent, std::left, setw(30), label, value, '\n');
  };
  return text(
      table, rule, indent, "Total Iterations: ", solve.iterations, '\n',
      line("Avg Convergence Rate:", columns(rates(first, last, solve.iterations), std::fixed, 4)),
      line("Final Residual:", columns(last)),
      line("Total Reduction in Residual:", columns(rates(first, last, 1))),
      line("Maximum Memory Usage:", columns({gigabytes}, std::fixed, 3) + " GB"), rule);
}

std::string residual_list(const SolveReport& solve) {
  std::string lines;
  for (int k = 0; k < solve.iterations; ++k)
    lines += text(setw(4), k, columns(solve.norms[k + 1], std::scientific, 4), '\n');
  return lines;
}

std::string timings(const SetupReport& setup, const SolveReport& solve) {
  const double each = solve.iterations > 0 ? solve.seconds / solve.iterations : 0;
  return text("Total Time: ", setup.seconds + solve.seconds, "\n    setup: ", setup.seconds,
              " s\n    solve: ", solve.seconds, " s\n    solve(per iteration): ", each, " s\n");
}

}  // namespace

std::string introduction(const Config& config, const Plan& plan) {
  const bool shows_config =
      Scope(config).flag("print_config") || solver_scope(config).flag("print_config");
  return (shows_config ? config.describe() : "") + plan.notice();
}

std::string setup_statistics(const Config& config, const SetupReport& setup) {
  const bool is_asked = asks(solver_scope(config), "print_grid_stats") ||
                        asks(preconditioner_scope(config), "print_grid_stats");
  if (!is_asked) return "";
  return text("AMG Grid:\n  Number of Levels: ", setup.levels.size(), '\n', setup);
}

std::string solve_statistics(const Config& config, const SetupReport& setup,
                             const SolveReport& solve) {
  const Scope solver = solver_scope(config);
  std::string lines;
  // A failure's last note is advice in the words of Belos.
  for (std::size_t k = 0; k + (solve.converged() ? 0 : 1) < solve.notes.size(); ++k)
    lines += "Plinthos: " + solve.notes[k] + '\n';
  if (solver.flag("print_solve_stats") && solver.flag("verbosity_level") && !solve.norms.empty())
    lines += asks(solver, "print_solve_stats") ? residual_table(solve) : residual_list(solve);
  if (asks(solver, "obtain_timings")) lines += timings(setup, solve);
  return lines;
}

}  // namespace plinthos::amgx
