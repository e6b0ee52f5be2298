#include "driver/measure.hpp"

#include <algorithm>
#include <iomanip>

#include "driver/resident_hints.hpp"

namespace plinthos::driver {
namespace {

/// A column that failed, or else the one with the largest residual, stands for all.
SolveReport summary_of(const std::vector<SolveReport>& columns) {
  const auto is_better = [](const SolveReport& a, const SolveReport& b) {
    return std::pair(!a.converged(), a.residual) < std::pair(!b.converged(), b.residual);
  };
  SolveReport all = *std::max_element(columns.begin(), columns.end(), is_better);
  if (columns.size() == 1) return all;
  all.seconds = all.transfer_seconds = 0;
  all.traffic = {};
  all.notes.clear();
  for (const SolveReport& column : columns) {
    all.iterations = std::max(all.iterations, column.iterations);
    all.peak_bytes = std::max(all.peak_bytes, column.peak_bytes);
    all.seconds += column.seconds;
    all.transfer_seconds += column.transfer_seconds;
    all.traffic.messages += column.traffic.messages;
    all.traffic.bytes += column.traffic.bytes;
    all.traffic.reductions += column.traffic.reductions;
    for (const std::string& note : column.notes) {
      if (std::count(all.notes.begin(), all.notes.end(), note) == 0) all.notes.push_back(note);
    }
  }
  return all;
}

}  // namespace

SolveRequest from_zero(Size size, const double* b, double* x) {
  SolveRequest request;
  request.size = size;
  request.b = b;
  request.x = x;
  request.guess_is_zero = true;
  return request;
}

Measurement measure(Session& session, const System& system, const Options& options, int repeats,
                    HostArray<double>& x, const Start& start) {
  session.communicator().collectively([&] { x.resize(system.rhs.size()); });
  SolveRequest request = from_zero(system.matrix.unknowns(), system.rhs.data(), x.data());
  request.guess_is_zero = !session.communicator().any(!start.guess.empty());
  const auto show = [&](const std::string& activity) {
    if (start.progress != nullptr) start.progress->show(activity);
  };
  // Columns that are followed one by one could not share their passes over the matrix.
  if (start.progress != nullptr && start.columns == 1) {
    request.progress = [&](int iteration, double residual) {
      show(text("iteration ", iteration, ", residual ", std::scientific, std::setprecision(1),
                residual));
    };
  }
  const ResidentHints hints(session, system);
  Measurement fastest;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    show("setting up");
    session.setup(options.preconditioner, hints.input(), start.role);
    if (start.progress != nullptr) start.progress->hide();
    for (const std::string& note : session.setup_report().notes) {
      if (repeat == 0 && start.notes != nullptr) *start.notes << note << std::endl;
    }
    std::copy(start.guess.begin(), start.guess.end(), x.begin());
    Measurement run;
    show("solving");
    run.columns =
        session.solve_columns(request, start.columns, request.size, request.size, options.krylov);
    run.solve = summary_of(run.columns);
    run.setup = session.setup_report();  // after the solve, which may have changed the method
    if (repeat == 0 || run.seconds() < fastest.seconds()) fastest = run;
  }
  if (start.progress != nullptr) start.progress->hide();
  fastest.setup.transfer_seconds += hints.transfer_seconds();
  return fastest;
}

std::vector<ProfileEntry> profile(Session& session, const System& system, const Options& options,
                                  const Start& start) {
  HostArray<double> x;
  session.set_profiling(true);
  measure(session, system, options, 1, x, start);
  std::vector<ProfileEntry> entries = session.profile();
  session.set_profiling(false);
  return entries;
}

}  // namespace plinthos::driver
