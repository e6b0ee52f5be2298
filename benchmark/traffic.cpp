// What the ranks send each other in the setup and in one iteration.
#include "study.hpp"

namespace plinthos::benchmark {
namespace {

void count(const Trial& trial) {
  const driver::Measurement run = trial.measure();
  // The difference of two cut-off solves leaves out their start and their final check.
  constexpr int steps = 2;
  const auto traffic_of = [&](int iterations) {
    KrylovOptions options = trial.options.krylov;
    options.max_iterations = iterations;
    options.keeps_last_iterate = true;
    const SolveReport report = trial.solve(options);
    if (report.converged()) throw Error("the solve is too short to count an iteration");
    return report.traffic;
  };
  const Traffic early = traffic_of(steps);
  const Traffic iterating = traffic_of(2 * steps) - early;

  std::vector<std::string> cells{trial.name, text(trial.world.size()),
                                 text(run.setup.levels.size()), text(run.solve.iterations)};
  for (const auto& [traffic, times] : {std::pair(run.setup.traffic, 1), {iterating, steps}}) {
    for (const auto& [amount, unit] :
         {std::pair(traffic.messages, 1), {traffic.bytes, 1000}, {traffic.reductions, 1}}) {
      const double most = trial.world.reduce(static_cast<double>(amount), Reduction::max);
      cells.push_back(fixed(most / unit / times));
    }
  }
  trial.table.add(cells);
}

Study study() {
  return {"traffic",
          "Counts the most messages, bytes and collectives of any rank. Run it under mpirun.",
          {"poisson7:64", "elasticity:32"},
          {"case", "ranks", "levels", "iters", "setup: messages", "kB", "reductions",
           "iteration: messages", "kB", "reductions"},
          count,
          1};
}

}  // namespace
}  // namespace plinthos::benchmark

int main(int argc, char** argv) {
  return plinthos::benchmark::run(plinthos::benchmark::study(), argc, argv);
}
