// The faults that users of AMG libraries report, through each front, where ranks do not matter.
#include <malloc.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <future>

#include "fronts/front.hpp"

namespace plinthos::test {
namespace {

using Entry = Model::Entry;
using Table = std::vector<std::pair<std::string, Model>>;

class Faults : public FrontTest {
 protected:
  /// One solver takes them in turn, so each is also a change of size and pattern.
  static void expect_solved(const Table& table) {
    Application application(GetParam());
    for (const auto& [name, model] : table) {
      application.set_matrix(model);
      EXPECT_TRUE(application.solves()) << name;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Front, Faults, testing::ValuesIn(front_kinds()),
                         testing::PrintToStringParamName());

Model changed(Model model, const std::function<double(const Entry&)>& value) {
  model.transform(value);
  return model;
}

Model scaled(const Model& model, double factor) {
  return changed(model, [=](const Entry& e) { return factor * e.value; });
}

Model joined(Model model, const Model& part, int times = 1) {
  for (int k = 0; k < times; ++k) model.append(part);
  return model;
}

TEST_P(Faults, StockSettingsSolveHardMatrices) {
  std::mt19937 random(1);
  const Numbers decades = random_vector(random, 1024);
  const auto rescale = [&](const Entry& e) {
    return e.value * std::pow(10, 1.5 * (decades[e.row] + decades[e.column]));
  };
  const int coarse_size = MultigridOptions{}.coarse_size;
  expect_solved({{"rescaled", changed(laplacian({32, 32}), rescale)},
                 {"negative", scaled(laplacian({20, 20}), -1)},
                 {"skew, below the coarse size", skew_chain(coarse_size - 1)},
                 {"skew, above it", skew_chain(coarse_size + 2)},
                 {"skew, far above it", skew_chain(1000)},
                 {"diagonal", joined({}, laplacian({1}), 3000)},
                 {"islands", joined(laplacian({20, 20}), laplacian({2}), 300)}});
}

TEST_P(Faults, ExtremeEntriesLoseNoAccuracy) {
  Model penalty = laplacian({20, 20});
  for (int i = 0; i < 20; ++i) penalty.add(i, i, 1e30);
  expect_solved({{"1e-45", scaled(laplacian({20, 20}), 1e-45)},
                 {"1e40", scaled(laplacian({20, 20}), 1e40)},
                 {"penalty", penalty}});
}

TEST_P(Faults, BlocksOfEachSizeAreSolved) {
  std::mt19937 random(1);
  Model swaps{400, {}, 2};
  for (const Entry& e : laplacian({200}).entries) {
    for (int k = 0; k < 2; ++k) swaps.add(2 * e.row + k, 2 * e.column + 1 - k, e.value);
  }
  Table table{{"[[0, 1], [1, 0]]", swaps}};
  for (int size = 1; size <= 12; ++size)
    table.emplace_back(text(size), random_blocks(random, 200 / size + 10, size, 2, false));
  expect_solved(table);
}

TEST_P(Faults, ZeroAndMissingDiagonalsAreSolved) {
  const auto is_gap = [](const Entry& e) { return e.row == 77 && e.column == 77; };
  Model absent = laplacian({200});
  auto& entries = absent.entries;
  entries.erase(std::remove_if(entries.begin(), entries.end(), is_gap), entries.end());
  Model zero = absent;
  zero.add(77, 77, 0);
  Model shuffled = laplacian({15, 15});
  std::shuffle(shuffled.entries.begin(), shuffled.entries.end(), std::mt19937(1));
  expect_solved({{"zero", zero},
                 {"absent", absent},
                 {"unsorted and repeated", shuffled},
                 {"Stokes", stokes(10)},
                 {"an empty row", with_empty_row(200, 77)},
                 {"no entries", Model{5, {}}}});
}

TEST_P(Faults, AnEmptyRowWithNoSolutionIsNamed) {
  Application application(GetParam());
  application.set_matrix(with_empty_row(200, 77));
  Numbers x(200, 7);
  const auto run = [&] { return application.solve(Numbers(200, 1), x); };
  if (GetParam().reacts_to_stalls) {
    EXPECT_TRUE(refuses(run, row_name(77) + " of the matrix is empty"));
    EXPECT_EQ(x, Numbers(200, 7));
  } else {
    EXPECT_FALSE(run());
  }
  EXPECT_TRUE(application.solves());
}

TEST_P(Faults, SingularSystemsAreSolvedOrEndFinite) {
  const Model neumann = laplacian({21, 21}, Boundary::neumann);
  for (const Model& model : {neumann, joined(neumann, laplacian({9, 9}, Boundary::neumann))}) {
    Application application(GetParam());
    application.set_matrix(model);
    EXPECT_TRUE(application.solves());
    Numbers x(model.size);
    EXPECT_FALSE(application.solve(Numbers(model.size, 1), x));
    EXPECT_TRUE(std::all_of(x.begin(), x.end(), [](double v) { return std::isfinite(v); }));
    EXPECT_TRUE(application.solves());
  }
}

TEST_P(Faults, TrivialSystemsConvergeWithTrapsOn) {
  expect_solved({{"to start the back end", laplacian({4})}});
  struct Traps {
    Traps() { feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW); }
    ~Traps() { fedisableexcept(FE_ALL_EXCEPT); }
  } const traps;
  for (const int size : {0, 1, 2, 3, 400}) {
    SCOPED_TRACE(size);
    const Model model = size == 0 ? Model{} : laplacian({size});
    Application application(GetParam());
    application.set_matrix(model);
    Numbers eigenvector(size);
    for (int i = 0; i < size; ++i) eigenvector[i] = std::sin(M_PI * (i + 1) / (size + 1));
    EXPECT_TRUE(application.solves(eigenvector));
    Numbers x(size, 1);
    EXPECT_TRUE(application.solve(model.times(x), x));
    EXPECT_EQ(x, Numbers(size, 1));
    EXPECT_TRUE(application.solve(Numbers(size), x));
    EXPECT_EQ(x, Numbers(size));
  }
}

TEST_P(Faults, ConvergedMeansTheTrueResidual) {
  const Model plain = laplacian({24, 24});
  Model jumps = plain;
  for (int i = 8 * 24; i < 16 * 24; ++i) {
    if (i % 24 >= 8 && i % 24 < 16) jumps.link(i, i + 1, 1e10);
  }
  struct Case {
    const Model& model;
    double b, guess, tolerance;
    bool is_reachable;
  };
  for (const Case& at : {Case{plain, 1e-30, 1, 1e-8, true}, Case{jumps, 1, 0, 1e-8, false},
                         Case{plain, 1, 0, 1e-16, false}}) {
    std::mt19937 random(1);
    Application application(GetParam(), at.tolerance);
    application.set_matrix(at.model);
    const Numbers b(plain.size, at.b);
    Numbers x = random_vector(random, plain.size);
    for (double& value : x) value *= at.guess;
    const double scale =
        application.residual(b, GetParam().scales_by_guess ? x : Numbers(b.size()));
    EXPECT_EQ(application.solve(b, x), at.is_reachable) << at.b << ' ' << at.tolerance;
    const double reached = application.residual(b, x) / scale;
    EXPECT_EQ(reached <= 1.01 * at.tolerance, at.is_reachable) << reached;
    EXPECT_LT(reached, 1e-2);
  }
}

TEST_P(Faults, NanAndInfinityAreNamedAndChangeNothing) {
  const Model good = laplacian({300});
  Application application(GetParam());
  application.set_matrix(good);
  for (const double bad : {NAN, -INFINITY}) {
    Numbers b(300, 1);
    Numbers x(300, 7);
    const auto run = [&] { application.solve(b, x); };
    x[33] = bad;
    EXPECT_TRUE(refuses(run, "guess has a NaN or an infinity in " + row_name(33)));
    b[33] = std::exchange(x[33], 7);
    EXPECT_TRUE(refuses(run, "side has a NaN or an infinity in " + row_name(33)));
    b[33] = 1;
    application.set_values(
        changed(good, [&](const Entry& e) { return e.row == 44 ? bad : e.value; }));
    for (int attempt = 0; attempt < 2; ++attempt)
      EXPECT_TRUE(refuses(run, "matrix has a NaN or an infinity in " + row_name(44)));
    EXPECT_EQ(x, Numbers(300, 7));
    application.set_values(good);
    EXPECT_TRUE(application.solves());
  }
}

TEST_P(Faults, TheAnswerIsForTheCurrentMatrix) {
  std::mt19937 random(1);
  for (Model model : {laplacian({20, 20}), random_blocks(random, 100, 3, 2, true)}) {
    Application application(GetParam());
    application.set_matrix(model);
    for (int step = 0; step < 30; ++step) {
      EXPECT_TRUE(application.solves()) << step;
      model.transform([&](const Entry& e) {
        const bool grows = e.row == e.column && e.row % 30 == step;
        return (step == 15 ? -1 : 1) * (grows ? 1.5 : 1) * e.value;
      });
      if (step % 10 == 9) model.link(step, model.size - 1, model.entries[0].value * 1e-3);
      step % 10 == 9 ? application.set_matrix(model) : application.set_values(model);
    }
  }
}

TEST_P(Faults, ManySetupsLeaveMemoryFlat) {
  const Model models[] = {laplacian({12, 12}), scaled(laplacian({12, 12}), 2)};
  std::unique_ptr<Application> two[2];
  std::size_t heap = 0;
  for (int setup = 0; setup < 1000; ++setup) {
    auto& application = two[setup / 10 % 2];
    if (setup % 10 == 0) {
      application = std::make_unique<Application>(GetParam());
      application->set_matrix(models[0]);
    }
    application->set_values(models[setup % 2]);
    ASSERT_TRUE(application->solves());
    if (setup == 99) heap = mallinfo2().uordblks;
  }
  EXPECT_LE(mallinfo2().uordblks, heap + 65536);
}

TEST_P(Faults, EitherOfTwoSolversMayGoFirst) {
  for (const int first : {0, 1}) {
    std::unique_ptr<Application> two[2];
    for (auto& application : two) {
      application = std::make_unique<Application>(GetParam());
      application->set_matrix(laplacian({15, 15}));
      EXPECT_TRUE(application->solves());
    }
    two[first].reset();
    EXPECT_TRUE(two[1 - first]->solves());
  }
}

// Tpetra's assembly is not for threads, so the matrices are made first.
TEST_P(Faults, FourThreadsGiveTheBitsOfOne) {
  std::mt19937 random(1);
  const Model models[] = {laplacian({40, 40}), laplacian({12, 12, 12}), laplacian({2000}),
                          random_blocks(random, 400, 3, 3, false)};
  const auto start = [&](const Model& model) {
    const auto application = std::make_shared<Application>(GetParam());
    application->set_matrix(model);
    return [application, b = model.times(Numbers(model.size, 1))] {
      Numbers x(b.size());
      EXPECT_TRUE(application->solve(b, x));
      return x;
    };
  };
  std::vector<Numbers> alone;
  for (const Model& model : models) alone.push_back(start(model)());
  for (int round = 0; round < 3; ++round) {
    std::vector<std::function<Numbers()>> runs;
    for (const Model& model : models) runs.emplace_back(start(model));
    std::vector<std::future<Numbers>> results;
    for (const auto& run : runs) results.push_back(std::async(std::launch::async, run));
    for (std::size_t k = 0; k < runs.size(); ++k) EXPECT_EQ(results[k].get(), alone[k]) << k;
  }
}

}  // namespace
}  // namespace plinthos::test
