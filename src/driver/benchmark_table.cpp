#include "driver/benchmark_table.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <ostream>

#include "exec/error.hpp"

namespace plinthos::driver {
namespace {

std::string cell(std::optional<double> value, int width, int decimals) {
  if (!value) return text(std::setw(width), '-');
  return text(' ', std::fixed, std::setprecision(decimals), std::setw(width - 1), *value);
}

std::string bracketed(const std::string& variant) {
  return variant.empty() ? "" : " [" + variant + "]";
}

}  // namespace

BenchmarkTable::BenchmarkTable(std::ostream& out, const std::vector<std::string>& cases)
    : out_(out) {
  for (const std::string& name : cases) name_width_ = std::max(name_width_, name.size());
  out_ << padded("case") << "  setup ms  solve ms  total ms iters residual complexity memory"
       << " ns/value  peer ms  ratio  ns/row net memory  method\n"
       << std::flush;
}

void BenchmarkTable::add(const std::string& name, const std::string& variant,
                         const Result& result) {
  const auto& [setup, solve, columns] = result.run;
  const double ms = 1e3 * result.run.seconds();
  std::optional<double> ratio;
  if (result.is_solved && result.peer_ms) {
    ratio = *result.peer_ms / ms;
    tallies_[variant].sum_of_logs += std::log(*ratio);
    ++tallies_[variant].ratios;
  }
  out_ << padded(name) << cell(1e3 * setup.seconds, 10, 2) << cell(1e3 * solve.seconds, 10, 2)
       << cell(ms, 10, 2) << cell(solve.iterations, 6, 0)
       << text(std::scientific, std::setprecision(1), std::setw(9), result.residual)
       << cell(setup.operator_complexity, 11, 2)
       << cell(static_cast<double>(solve.peak_bytes) / result.matrix_bytes, 7, 1)
       << cell(1e6 * ms / result.stored_values, 9, 3) << cell(result.peer_ms, 9, 1)
       << cell(ratio, 7, 2) << cell(1e6 * ms / result.rows, 8, 2)
       << cell(static_cast<double>(solve.peak_bytes - solve.krylov_bytes) / result.matrix_bytes, 11,
               2)
       << "  " << solve.krylov << ", " << setup.method << ", " << setup.precision
       << bracketed(variant) << '\n';
  for (const std::string& note : solve.notes) out_ << "  " << note << '\n';
  if (!result.is_solved) {
    count_failure(variant);
    out_ << "  FAILED: "
         << (solve.converged() ? "the recomputed residual misses the tolerance"
                               : to_string(solve.status))
         << '\n';
  }
  out_.flush();
}

void BenchmarkTable::add_failure(const std::string& name, const std::string& variant,
                                 const std::string& cause) {
  count_failure(variant);
  out_ << padded(name) << "  FAILED" << bracketed(variant) << ": " << cause << '\n' << std::flush;
}

void BenchmarkTable::print_means() const {
  for (const auto& [variant, tally] : tallies_) {
    if (tally.ratios == 0) continue;
    out_ << "geometric mean of " << tally.ratios << " ratios" << bracketed(variant) << ':'
         << cell(std::exp(tally.sum_of_logs / tally.ratios), 1, 2)
         << (tally.failures > 0 ? text(", without ", tally.failures, " that failed") : "") << '\n';
  }
}

std::string BenchmarkTable::padded(const std::string& name) const {
  return name + std::string(name_width_ - name.size(), ' ');
}

void BenchmarkTable::count_failure(const std::string& variant) {
  ++tallies_[variant].failures;
  all_solved_ = false;
}

}  // namespace plinthos::driver
