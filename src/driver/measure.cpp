#include "driver/measure.hpp"

#include <algorithm>

namespace plinthos::driver {

SolveRequest from_zero(Size size, const double* b, double* x) {
  SolveRequest request;
  request.size = size;
  request.b = b;
  request.x = x;
  request.guess_is_zero = true;
  return request;
}

Measurement measure(Engine& engine, const System& system, const Options& options, int repeats,
                    HostArray<double>& x, const Start& start) {
  engine.communicator().collectively([&] { x.resize(system.rhs.size()); });
  SolveRequest request = from_zero(system.matrix.unknowns(), system.rhs.data(), x.data());
  request.guess_is_zero = !engine.communicator().any(!start.guess.empty());
  Measurement fastest;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    engine.setup(options.preconditioner, {system.nullspace.input(), system.coordinates.input()},
                 start.role);
    std::copy(start.guess.begin(), start.guess.end(), x.begin());
    Measurement run;
    run.solve = engine.solve(request, options.krylov);
    run.setup = engine.setup_report();  // after the solve, which may have changed the method
    if (repeat == 0 || run.seconds() < fastest.seconds()) fastest = run;
  }
  return fastest;
}

std::vector<ProfileEntry> profile(Engine& engine, const System& system, const Options& options,
                                  const Start& start) {
  HostArray<double> x;
  engine.set_profiling(true);
  measure(engine, system, options, 1, x, start);
  std::vector<ProfileEntry> entries = engine.profile();
  engine.set_profiling(false);
  return entries;
}

}  // namespace plinthos::driver
