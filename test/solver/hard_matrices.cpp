// Matrices on which AMG's stock settings are known to fail. All are solved with the defaults.
#include <algorithm>
#include <cmath>

#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

using Entry = Model::Entry;

Model identity(int size) {
  Model model{size, {}};
  for (int i = 0; i < size; ++i) model.add(i, i, 1);
  return model;
}

Model scaled(Model model, double factor) {
  model.transform([=](const Entry& entry) { return factor * entry.value; });
  return model;
}

/// Adds the element matrix to each run of nodes that starts at a multiple of its size less one.
Model chain(int elements, const std::vector<std::vector<double>>& element) {
  const auto step = static_cast<int>(element.size()) - 1;
  Model model{elements * step + 1, {}};
  for (int first = 0; first < elements * step; first += step) {
    for (int e = 0; e < (step + 1) * (step + 1); ++e)
      model.add(first + e / (step + 1), first + e % (step + 1),
                element[e / (step + 1)][e % (step + 1)]);
  }
  return model;
}

Model kronecker_sum(const Model& K, const Model& M) {
  Model model{K.size * K.size, {}};
  for (const Entry& k : K.entries) {
    for (const Entry& m : M.entries) {
      model.add(k.row * K.size + m.row, k.column * K.size + m.column, k.value * m.value);
      model.add(m.row * K.size + k.row, m.column * K.size + k.column, k.value * m.value);
    }
  }
  return model;
}

void expect_lean(const Outcome& outcome, std::size_t most_levels, double most_complexity) {
  EXPECT_LE(outcome.setup.levels.size(), most_levels) << outcome.setup;
  EXPECT_LE(outcome.setup.operator_complexity, most_complexity) << outcome.setup;
  EXPECT_NE(outcome.setup.method, "dense inverse");
}

TEST(StockSettings, RandomlyRescaledLaplacian) {
  std::mt19937 random(1);
  const std::vector<double> decades = random_vector(random, 4096);
  Model model = laplacian({64, 64});
  model.transform([&](const Entry& e) {
    return e.value * std::pow(10, 1.5 * (decades[e.row] + decades[e.column]));
  });
  EXPECT_TRUE(is_solved(solve(model.share())));
}

TEST(StockSettings, NegativeDiagonals) {
  EXPECT_TRUE(is_solved(solve(scaled(laplacian({50, 50}), -1).share()), 12));
  System blocks = from_gallery("elasticity:8");
  for (double& value : blocks.matrix.values) value = -value;
  EXPECT_TRUE(is_solved(solve(blocks), 20));
}

TEST(StockSettings, NearlySkewTridiagonalAroundTheCoarseSize) {
  const int coarse_size = MultigridOptions{}.coarse_size;
  for (int size = coarse_size - 1; size <= coarse_size + 2; ++size) {
    EXPECT_TRUE(is_solved(solve(skew_chain(size).share()))) << size;
  }
}

TEST(StockSettings, QuadraticElements) {
  Model stiffness = chain(24, {{7, -8, 1}, {-8, 16, -8}, {1, -8, 7}});
  stiffness.add(0, 0, 100);
  EXPECT_TRUE(is_solved(
      solve(kronecker_sum(stiffness, chain(24, {{4, 2, -1}, {2, 16, 2}, {-1, 2, 4}})).share()),
      25));
}

TEST(Coarsening, IdentityNeedsNone) {
  const Outcome outcome = solve(identity(100000).share());
  EXPECT_TRUE(is_solved(outcome, 2));
  expect_lean(outcome, 1, 1);
}

TEST(Coarsening, TiedWeightsInOneDimension) {
  const Outcome outcome = solve(laplacian({10000}).share());
  EXPECT_TRUE(is_solved(outcome, 20));
  expect_lean(outcome, 7, 2);
}

TEST(Coarsening, ManyTinyIslands) {
  Model model = laplacian({40, 40});
  for (int island = 0; island < 3000; ++island) model.append(laplacian({1 + island % 3}));
  const Outcome outcome = solve(model.share());
  EXPECT_TRUE(is_solved(outcome, 15));
  expect_lean(outcome, 4, 2);
}

TEST(Coarsening, HugeDropTolerance) {
  Options options;
  options.preconditioner.multigrid.coarsening.strength_threshold = 1e6;
  const Outcome outcome = solve(laplacian({50, 50}).share(), options);
  EXPECT_TRUE(is_solved(outcome, 80));
  expect_lean(outcome, 4, 2);
}

TEST(Coarsening, BlocksWhoseFirstEntryIsZero) {
  Model model{2 * 2500, {}, 2};
  for (int node = 0; node < 2500; ++node) model.add(2 * node, 2 * node, 1);
  for (const Entry& e : laplacian({50, 50}).entries)
    model.add(2 * e.row + 1, 2 * e.column + 1, e.value);
  const Outcome outcome = solve(model.share(), with_block_size(2));
  EXPECT_TRUE(is_solved(outcome, 15));
  expect_lean(outcome, 4, 2);
}

TEST(Fill, AnisotropyWithALowDropTolerance) {
  Options options;
  options.preconditioner.multigrid.coarsening.strength_threshold = 0.02;
  const Outcome outcome =
      solve(laplacian({40, 40, 40}, Boundary::dirichlet, {1, 0.01, 1e-4}).share(), options);
  EXPECT_TRUE(is_solved(outcome, 25));
  expect_lean(outcome, 8, 3);
}

TEST(Fill, AnisotropicBlocks) {
  Model model{2 * 13824, {}, 2};
  for (const Entry& e : laplacian({24, 24, 24}, Boundary::dirichlet, {1, 0.01, 1e-4}).entries) {
    for (int k = 0; k < 4; ++k)
      model.add(2 * e.row + k / 2, 2 * e.column + k % 2, (k % 3 == 0 ? 2 : 0.5) * e.value);
  }
  const Outcome outcome = solve(model.share());
  EXPECT_TRUE(is_solved(outcome, 15));
  expect_lean(outcome, 8, 3.2);
}

TEST(Fill, ArrowMatrix) {
  for (const int node_size : {1, 2}) {
    for (const double spoke : {1.0, 1e-3}) {
      Model arrow = laplacian({50000});
      arrow.node_size = node_size;
      for (int i = 1; i < 50000; ++i) arrow.link(0, i, spoke);
      const Outcome outcome = solve(arrow.share(), with_block_size(node_size));
      EXPECT_TRUE(is_solved(outcome, 40));
      expect_lean(outcome, 8, 3);
      EXPECT_LT(outcome.report.peak_bytes, Size{100} << 20);
    }
  }
}

TEST(Fill, TwoLevelsOfALargeMatrix) {
  Options options;
  options.preconditioner.multigrid.max_levels = 2;
  const Outcome outcome = solve(laplacian({512, 512}).share(), options);
  EXPECT_TRUE(is_solved(outcome));
  expect_lean(outcome, 2, 1.5);
  EXPECT_LT(outcome.report.peak_bytes, Size{200} << 20);
}

HostColumns modes_of(const System& system, int count) {
  const Size nodes = system.matrix.rows();
  HostColumns modes{3 * nodes, count, HostArray<double>(3 * nodes * count, 0)};
  for (Size node = 0; node < nodes; ++node) {
    const auto at = [&](int axis) { return system.coordinates.values[axis % 3 * nodes + node]; };
    for (int c = 0; c < count; ++c) {
      double* mode = &modes.values[c * 3 * nodes + 3 * node];
      mode[c % 3] = c < 3 ? 1 : -at(c + 1);
      if (c >= 3) mode[(c + 1) % 3] = at(c);  // mode 6 repeats mode 3
    }
  }
  return modes;
}

TEST(NearNullspace, AnyNumberOfModesEvenDependentOnes) {
  System system = from_gallery("elasticity:10");
  for (const auto& [count, most] : {std::pair{1, 80}, {3, 45}, {6, 19}, {7, 19}}) {
    system.nullspace = modes_of(system, count);
    EXPECT_TRUE(is_solved(solve(system), most)) << count;
  }
}

TEST(NearNullspace, AConstantVectorIsTheDefault) {
  System system = from_gallery("reservoir:12");
  const Outcome without = solve(system);
  system.nullspace = {system.matrix.rows(), 1, HostArray<double>(system.matrix.rows(), 0.3)};
  EXPECT_EQ(solve(system).x, without.x);
}

TEST(NearNullspace, DistantCoordinatesServeAsWell) {
  System system = from_gallery("elasticity:10");
  for (double& coordinate : system.coordinates.values) coordinate += 4e6;
  EXPECT_TRUE(is_solved(solve(system), 19));
}

/// A plane truss of braced squares. Its left edge slides on rollers, and one node is pinned.
System truss(int nx, int ny, double vertical_stiffness) {
  Model model{2 * nx * ny, {}, 2};
  for (int i = 0; i < nx * ny; ++i) {
    for (const auto& [dx, dy] : {std::pair{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
      if (i % nx + dx >= nx || i / nx + dy < 0 || i / nx + dy >= ny) continue;
      const int ends[] = {2 * i, 2 * i + 1, 2 * (i + dx + nx * dy), 2 * (i + dx + nx * dy) + 1};
      const int strain[] = {-dx, -dy, dx, dy};
      for (int r = 0; r < 4; ++r) {
        for (int c = 0; c < 4; ++c)
          model.add(ends[r], ends[c], (dx == 0 ? vertical_stiffness : 1) * strain[r] * strain[c]);
      }
    }
  }
  const auto is_held = [=](GlobalIndex unknown) { return unknown == 1 || unknown % (2 * nx) == 0; };
  model.transform([&](const Entry& e) {
    return e.row != e.column && (is_held(e.row) || is_held(e.column)) ? 0 : e.value;
  });
  System system = model.share();
  const Size nodes = system.matrix.rows() / 2;
  system.coordinates = {nodes, 2, HostArray<double>(2 * nodes)};
  for (Size node = 0; node < nodes; ++node) {
    const auto [y, x] = std::lldiv(system.matrix.first_row / 2 + node, nx);
    system.coordinates.values[node] = static_cast<double>(x);
    system.coordinates.values[nodes + node] = static_cast<double>(y);
  }
  return system;
}

TEST(NearNullspace, PlaneElasticityOnRollers) {
  const Outcome outcome = solve(truss(60, 20, 1));
  EXPECT_TRUE(is_solved(outcome, 22));
  EXPECT_EQ(outcome.setup.levels[0].block_size, 2);
  EXPECT_EQ(outcome.setup.levels[1].block_size, 3);
}

TEST(NearNullspace, CollinearAndOneNodeAggregates) {
  EXPECT_TRUE(is_solved(solve(truss(30, 30, 100)), 60));
  System lines =
      from_gallery("elasticity:10");  // every aggregate on one line, and then at one point
  std::fill(lines.coordinates.values.begin() + lines.coordinates.rows,
            lines.coordinates.values.end(), 2.0);
  EXPECT_TRUE(is_solved(solve(lines), 45));
  std::fill(lines.coordinates.values.begin(), lines.coordinates.values.end(), 2.0);
  EXPECT_TRUE(is_solved(solve(lines), 45));
}

TEST(Diagonal, OneEntryZeroOrAbsent) {
  for (const int size : {100, 200, 1000}) {
    Model zero = laplacian({size});
    zero.transform([](const Entry& e) { return e.row == 77 && e.column == 77 ? 0 : e.value; });
    EXPECT_TRUE(is_solved(solve(zero.share())));
    zero.entries.erase(std::remove_if(zero.entries.begin(), zero.entries.end(),
                                      [](const Entry& e) { return e.value == 0; }),
                       zero.entries.end());
    EXPECT_TRUE(is_solved(solve(zero.share())));
  }
}

TEST(Diagonal, AnEmptyRowIsSolvedOrNamed) {
  Model model = laplacian({30, 30});
  model.append({1, {}});
  model.append(laplacian({10}));
  EXPECT_TRUE(is_solved(solve(model.share())));
  EXPECT_TRUE(refuses([&] { solve(model.share(std::vector<double>(model.size, 1))); }, "row 900 "));
}

TEST(Singular, ConsistentSystemsNeedNoNullspace) {
  Model model = laplacian({51, 51}, Boundary::neumann);
  EXPECT_TRUE(is_solved(solve(model.share()), 14));
  model.append(laplacian({20, 30}, Boundary::neumann));
  model.append(laplacian({2}, Boundary::neumann));
  EXPECT_TRUE(is_solved(solve(model.share()), 14));
}

TEST(Singular, AnInconsistentSystemEndsUnconverged) {
  const Model model = laplacian({31, 31}, Boundary::neumann);
  std::vector<double> b(model.size);
  b[5] = 1;
  const auto engine = make_engine();
  const System inconsistent = model.share(b);
  const Outcome outcome = solve(*engine, inconsistent);
  EXPECT_FALSE(outcome.report.converged());
  EXPECT_LE(outcome.residual, 1);
  const Outcome next = solve_again(*engine, model.share());
  EXPECT_TRUE(is_solved(next, 14));
  EXPECT_EQ(next.setup.method, "smoothed aggregation") << outcome.report << next.report;
}

TEST(Precision, EntriesFarFromOne) {
  for (const double factor : {1e-200, 1e-45, 1e40, 1e200}) {
    for (const char* spec :
         {"poisson7:12", "elasticity:6", "convection:12", "euler:6", "shallow_water:16"}) {
      System system = from_gallery(spec);
      const int plain = solve(system).report.iterations;
      for (double& value : system.matrix.values) value *= factor;
      EXPECT_TRUE(is_solved(solve(system), plain + 2)) << spec << " times " << factor;
    }
  }
}

TEST(Precision, PenaltyRows) {
  Model model = laplacian({50, 50}, Boundary::neumann);
  for (int i = 0; i < 50; ++i) model.add(i, i, 1e30);
  EXPECT_TRUE(is_solved(solve(model.share(std::vector<double>(2500, 1))), 16));
}

TEST(Precision, NearlyIncompressibleElasticity) {
  EXPECT_TRUE(is_solved(solve(from_gallery("elasticity:8:poisson=0.4999"))));
}

TEST(Precision, WidensForIllConditionedMatrices) {
  for (const auto& [stiffness, precision] : {std::pair{1e3, "fp32"}, {2e7, "fp64"}}) {
    Model model = laplacian({3000});
    for (int i = 1000; i < 1020; ++i) model.link(i, i + 1, stiffness);
    const Outcome outcome = solve(model.share());
    EXPECT_TRUE(is_solved(outcome, 20));
    EXPECT_EQ(outcome.setup.precision, precision);
  }
}

}  // namespace
}  // namespace plinthos::test
