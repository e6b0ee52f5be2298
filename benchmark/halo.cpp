// What its halos cost one rank of many, measured on one GPU. All ranks solve once, taking turns on
// it. Rank 0 then repeats its part alone, and sends itself what the others had sent it. That is set
// against its own rows as a problem of one rank.
#include <algorithm>
#include <cmath>
#include <iostream>

#include "driver/profile_table.hpp"
#include "exec/stopwatch.hpp"
#include "study.hpp"
#include "tape.hpp"

namespace plinthos::benchmark {
namespace {

struct Run {
  double setup = HUGE_VAL;
  double iteration = HUGE_VAL;  ///< without the first, in which the graph is made
  double solve = HUGE_VAL;
  int iterations = 0;
  HostArray<double> x;

  void keep_faster(const Run& next) {
    *this = {std::min(setup, next.setup),
             std::min(iteration, next.iteration),
             std::min(solve, next.solve),
             next.iterations,
             {}};
  }
};

Run set_up_and_solve(Engine& engine, const Trial& trial) {
  const System& system = trial.system;
  NearNullspaceInput hints = system.near_nullspace();
  const Size bytes = static_cast<Size>(system.coordinates.values.size() * sizeof(double));
  const std::shared_ptr<void> coordinates = engine.allocate(bytes);
  engine.copy(coordinates.get(), hints.coordinates.values, bytes);
  hints.coordinates.values = static_cast<const double*>(coordinates.get());
  engine.setup(trial.options.preconditioner, hints, Role::inside_solver);

  HostArray<double> x(system.rhs.size());
  SolveRequest request = driver::from_zero(system.matrix.unknowns(), system.rhs.data(), x.data());
  const Stopwatch clock{};
  std::vector<double> times;
  request.progress = [&](int iteration, double /*residual*/) {
    times.resize(std::max<std::size_t>(times.size(), iteration + 1), clock.seconds());
  };
  const SolveReport report = solved(engine.solve(request, trial.options.krylov));
  const int last = report.iterations;
  if (last < 2) throw Error("the solve is too short to time an iteration");
  return {engine.setup_report().seconds, (times.at(last) - times.at(1)) / (last - 1),
          report.seconds, last, std::move(x)};
}

Run fastest_run(Engine& engine, const Trial& trial, const std::function<void()>& prepare) {
  Run best;
  for (int repeat = 0; repeat < trial.repeats; ++repeat) {
    prepare();
    best.keep_faster(set_up_and_solve(engine, trial));
  }
  if (!trial.arguments.has("profile")) return best;
  prepare();
  engine.set_profiling(true);
  set_up_and_solve(engine, trial);
  std::cout << driver::profile_table(engine.profile());
  return best;
}

/// Rank 0's rows without the other ranks' columns.
HostMatrix without_ghosts(const HostMatrix& A) {
  const Size area = A.block_size * A.block_size;
  HostMatrix own{0, A.rows(), A.block_size, {0}, {}, {}};
  for (Index i = 0; i < A.rows(); ++i) {
    for (Index k = A.offsets[i]; k < A.offsets[i + 1] && A.columns[k] < A.rows(); ++k) {
      own.columns.push_back(A.columns[k]);
      own.values.insert(own.values.end(), &A.values[k * area], &A.values[k * area] + area);
    }
    own.offsets.push_back(static_cast<Index>(own.columns.size()));
  }
  return own;
}

TapedEngine taped_engine([[maybe_unused]] Backend backend) {
#ifdef PLINTHOS_HAS_CUDA
  if (backend == Backend::cuda) return on_cuda::make_taped_engine(MPI_COMM_WORLD);
#endif
  return on_host::make_taped_engine(MPI_COMM_WORLD);
}

void compare(const Trial& trial) {
  if (trial.world.size() == 1) throw InputError("it needs several ranks: run it under mpirun");
  const std::unique_ptr<Engine> alone = Engine::create(MPI_COMM_NULL, trial.options.backend);
  const TapedEngine taped = taped_engine(alone->backend());
  taped.engine->set_matrix(trial.system.matrix.input(), trial.options.storage);
  taped.record();
  const Run together = set_up_and_solve(*taped.engine, trial);
  trial.world.checkpoint();
  trial.world.collectively([&] {
    if (trial.world.rank() != 0) return;
    taped.rewind(Playing::exactly);
    if (set_up_and_solve(*taped.engine, trial).x != together.x)
      throw Error("the replay gave another solution");
    const Run with = fastest_run(*taped.engine, trial, [&] { taped.rewind(Playing::in_graphs); });
    const HostMatrix own = without_ghosts(trial.system.matrix);
    alone->set_matrix(own.input(), trial.options.storage);
    const Run without = fastest_run(*alone, trial, [] {});

    std::vector<std::string> cells{trial.name, text(own.unknowns())};
    for (const auto time : {&Run::setup, &Run::iteration}) {
      cells.insert(cells.end(), {fixed(1e3 * without.*time, 3), fixed(1e3 * with.*time, 3),
                                 fixed(100 * (with.*time / without.*time - 1))});
    }
    for (const Run* run : {&without, &with})
      cells.insert(cells.end(), {milliseconds(run->solve), text(run->iterations)});
    trial.table.add(cells);
  });
}

Study study() {
  return {"halo",
          "Times one rank with its halos, sent to itself, and without. Run it on 8 ranks.",
          {"poisson7:400:cut=boxes", "elasticity:160:cut=boxes"},
          {"case", "rows", "setup ms", "with halo", "+%", "iteration ms", "with halo", "+%",
           "solve ms", "iters", "with halo", "iters"},
          compare,
          5,
          std::nullopt,
          {{"profile", "", "print the kernels' times, with the halos and then without"}}};
}

}  // namespace
}  // namespace plinthos::benchmark

int main(int argc, char** argv) {
  return plinthos::benchmark::run(plinthos::benchmark::study(), argc, argv);
}
