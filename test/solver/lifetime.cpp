// Engines come and go in any order, and on any thread.
#include <malloc.h>

#include <future>

#include "gallery/gallery.hpp"
#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

std::vector<double> solve_alone(const System& system) {
  const auto engine = Engine::create(MPI_COMM_NULL, backend());
  engine->set_matrix(system.matrix.input(), {});
  engine->setup({}, {}, Role::inside_solver);
  std::vector<double> x(system.rhs.size());
  EXPECT_TRUE(
      engine->solve({system.matrix.unknowns(), system.rhs.data(), x.data(), true, {}, {}, {}}, {})
          .converged());
  return x;
}

TEST(Lifetime, ManySetupsLeaveMemoryFlat) {
  const System system = from_gallery("poisson7:8");
  const auto engine = make_engine();
  const int setups = ranks() == 1 ? 1000 : 60;
  Size peak = 0;
  std::size_t heap = 0;
  for (int k = 0; k < setups; ++k) {
    const Size bytes = solve(*engine, system).report.peak_bytes;
    if (k == 20) {
      peak = bytes;
      heap = mallinfo2().uordblks;
    }
    if (k > 20) {
      EXPECT_EQ(bytes, peak);
    }
  }
  EXPECT_LE(mallinfo2().uordblks,
            heap + (ranks() == 1 ? 16384 : 1 << 20));  // MPI keeps buffers of its own
}

/// Each step is tried until it succeeds. Returns the solution, and counts the failures.
std::vector<double> persevere(Engine& engine, const System& system, int& failures) {
  std::vector<double> x(system.rhs.size(), 7);
  const std::function<void()> load = [&] { engine.set_matrix(system.matrix.input(), {}); };
  const std::function<void()> set_up = [&] { engine.setup({}, {}, Role::inside_solver); };
  const std::function<void()> run = [&] {
    engine.solve({system.matrix.unknowns(), system.rhs.data(), x.data(), true, {}, {}, {}}, {});
  };
  for (const auto& step : {load, set_up, run}) {
    try {
      step();
    } catch (const Error& error) {
      ++failures;
      EXPECT_NE(std::string(error.what()).find("more bytes were needed"), std::string::npos);
      EXPECT_EQ(x, std::vector<double>(x.size(), 7));
      step();
    }
  }
  return x;
}

TEST(Lifetime, AStepThatRanOutOfMemoryCanBeTriedAgain) {
  const System system = from_gallery("poisson7:7");
  const auto engine = make_engine();
  const std::vector<double> truth = solve(*engine, system).x;
  int tries = 0;
  for (int failures = 0, k = 1; failures == tries; k += ranks() == 1 ? 1 + k / 16 : 400, ++tries) {
    engine->fail_allocation(rank() == 0 ? k : 0);
    EXPECT_EQ(persevere(*engine, system, failures), truth) << k;
  }
  EXPECT_GT(tries, 1);
}

TEST(Lifetime, EitherOfTwoMayGoFirst) {
  const System system = from_gallery("poisson7:10");
  for (const int first : {0, 1}) {
    std::unique_ptr<Engine> engines[] = {make_engine(), make_engine()};
    for (auto& engine : engines) solve(*engine, system);
    engines[first].reset();
    EXPECT_TRUE(is_solved(solve_again(*engines[1 - first], system)));
  }
}

TEST(Lifetime, OneMayOutliveMpi) {
  static const auto destroyed_after_main = make_engine();
  static const System system = from_gallery("poisson7:10");
  EXPECT_TRUE(is_solved(solve(*destroyed_after_main, system)));
}

TEST(Lifetime, ThreadsSolveAMatrixEach) {
  std::vector<System> systems;
  std::vector<std::future<std::vector<double>>> results;
  for (const char* spec : {"poisson7:20", "elasticity:8", "convection:16", "shallow_water:30"})
    systems.push_back(gallery::create(spec));
  for (int repeat = 0; repeat < 3; ++repeat) {
    results.clear();
    for (const System& system : systems)
      results.push_back(std::async(std::launch::async, solve_alone, std::cref(system)));
    for (std::size_t k = 0; k < systems.size(); ++k)
      EXPECT_EQ(results[k].get(), solve_alone(systems[k]));
  }
}

}  // namespace
}  // namespace plinthos::test
