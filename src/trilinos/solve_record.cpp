#include "trilinos/solve_record.hpp"

#include <BelosTypes.hpp>

#include <algorithm>
#include <iomanip>
#include <ostream>

#include "exec/error.hpp"

namespace plinthos {
namespace {

std::string times_line(const SolveRecord& record) {
  return text(std::fixed, std::setprecision(1), "Plinthos times: check for changes ",
              1e3 * record.check_seconds, " ms, setup ", 1e3 * record.setup_seconds, " ms, solve ",
              1e3 * record.solve_seconds, " ms\n");
}

}  // namespace

int SolveRecord::iterations() const {
  int most = 0;
  for (const SolveReport& column : columns) most = std::max(most, column.iterations);
  return most;
}

double SolveRecord::residual() const {
  double largest = 0;
  for (const SolveReport& column : columns) largest = std::max(largest, column.residual);
  return largest;
}

bool SolveRecord::ended_by(Status status) const {
  return std::any_of(columns.begin(), columns.end(),
                     [&](const SolveReport& column) { return column.status == status; });
}

bool SolveRecord::converged() const {
  return std::all_of(columns.begin(), columns.end(), std::mem_fn(&SolveReport::converged));
}

std::ostream& operator<<(std::ostream& out, const SolveRecord& record) {
  if (record.hierarchy) out << *record.hierarchy;
  for (const SolveReport& column : record.columns) out << column;
  return out << times_line(record);
}

bool SolveLog::prints(int message_types) const {
  return out_ != nullptr && (settings_.verbosity & message_types) != 0;
}

void SolveLog::hierarchy(const SetupReport& report) const {
  const bool is_asked_for = out_ != nullptr && settings_.prints_hierarchy;
  if (is_asked_for || prints(Belos::FinalSummary)) *out_ << report << std::flush;
}

std::function<void(int, double)> SolveLog::progress() const {
  if ((settings_.verbosity & (Belos::IterationDetails | Belos::StatusTestDetails)) == 0) return {};
  return [out = out_, every = std::max(settings_.output_frequency, 1)](int step, double residual) {
    if (out == nullptr || step % every != 0) return;
    *out << text("  iteration ", std::setw(4), step, ": residual ", std::scientific,
                 std::setprecision(2), residual, '\n')
         << std::flush;
  };
}

void SolveLog::outcome(const SolveReport& report) const {
  const bool is_warning = !report.converged() || !report.notes.empty();
  if (prints(Belos::FinalSummary) || (is_warning && prints(Belos::Warnings))) {
    *out_ << report << std::flush;
  }
}

void SolveLog::times(const SolveRecord& record) const {
  if (prints(Belos::TimingDetails)) *out_ << times_line(record) << std::flush;
}

}  // namespace plinthos
