#include "driver/measure.hpp"

#include <algorithm>

#include "driver/resident_hints.hpp"

namespace plinthos::driver {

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
  const ResidentHints hints(session, system);
  Measurement fastest;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    session.setup(options.preconditioner, hints.input(), start.role);
    for (const std::string& note : session.setup_report().notes) {
      if (repeat == 0 && start.notes != nullptr) *start.notes << note << std::endl;
    }
    std::copy(start.guess.begin(), start.guess.end(), x.begin());
    Measurement run;
    run.solve = session.solve(request, options.krylov);
    run.setup = session.setup_report();  // after the solve, which may have changed the method
    if (repeat == 0 || run.seconds() < fastest.seconds()) fastest = run;
  }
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
