#include "driver/measure.hpp"

namespace plinthos::driver {

Measurement measure(Engine& engine, const System& system, const Options& options, int repeats,
                    HostArray<double>& x) {
  engine.communicator().collectively([&] { x.resize(system.rhs.size()); });
  SolveRequest request;
  request.size = system.matrix.unknowns();
  request.b = system.rhs.data();
  request.x = x.data();
  request.guess_is_zero = true;
  Measurement fastest;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    engine.setup(options.preconditioner, {system.nullspace.input(), system.coordinates.input()},
                 Role::inside_solver);
    Measurement run;
    run.solve = engine.solve(request, options.krylov);
    run.setup = engine.setup_report();  // after the solve, which may have changed the method
    if (repeat == 0 || run.seconds() < fastest.seconds()) fastest = run;
  }
  return fastest;
}

std::vector<ProfileEntry> profile(Engine& engine, const System& system, const Options& options) {
  HostArray<double> x;
  engine.set_profiling(true);
  measure(engine, system, options, 1, x);
  std::vector<ProfileEntry> entries = engine.profile();
  engine.set_profiling(false);
  return entries;
}

}  // namespace plinthos::driver
