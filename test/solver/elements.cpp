// Finite elements that plain smoothed aggregation serves badly, and the methods that they get.
#include "support/elements.hpp"

#include <cmath>

#include "support/support.hpp"

namespace plinthos::test {
namespace {

using Numbers = std::vector<double>;

/// A unit load, with the side x = 0 held.
System clamped(Assembly model) {
  Numbers b(model.size, 1);
  impose(model, b, model.on_side(0), 0);
  return model.with_coordinates(b);
}

/// Whether five copies of b, solved in one call, all get its x.
bool solves_columns(Engine& engine, const System& system) {
  constexpr int columns = 5;
  const Size size = system.matrix.unknowns();
  Numbers b;
  for (int c = 0; c < columns; ++c) b.insert(b.end(), system.rhs.begin(), system.rhs.end());
  Numbers x(b.size());
  engine.solve_columns({size, b.data(), x.data(), false, {}, {}, {}}, columns, size, size, {});
  bool is_right = true;
  for (int c = 0; c < columns; ++c) {
    const Numbers column(x.begin() + c * size, x.begin() + (c + 1) * size);
    is_right = relative_residual(system, column) < 2e-8 && is_right;
  }
  return is_right;
}

/// Solves the system, alone and in a batch, and then multiples of its matrix with each kind of
/// reuse and as a fixed operator.
testing::AssertionResult is_solved_and_renewed(System system, int most_iterations) {
  const auto engine = make_engine();
  testing::AssertionResult result = is_solved(solve(*engine, system), most_iterations);
  if (!solves_columns(*engine, system)) return testing::AssertionFailure() << "in a batch";
  for (const Reuse reuse : {Reuse::transfers, Reuse::aggregates, Reuse::none}) {
    if (!result) break;
    for (double& value : system.matrix.values) value *= 2;
    PreconditionerOptions options;
    options.reuse = reuse;
    engine->set_values(system.matrix.values.data());
    engine->setup(options, system.near_nullspace(),
                  reuse == Reuse::none ? Role::fixed_operator : Role::inside_solver);
    result = is_solved(solve_again(*engine, system), most_iterations)
             << " under reuse " << static_cast<int>(reuse);
  }
  return result;
}

/// The lower half of the layers thickens geometrically from a wavy wall.
Mesh wall_mesh(Element element, int n, double aspect, double bend) {
  Numbers heights{0};
  for (int layer = 0; layer < n; ++layer)
    heights.push_back(heights.back() + std::pow(aspect, std::min(2.0 * layer / n - 1, 0.0)) / n);
  return {element, {n, n, n}, [=](Point x) {
            x[2] = heights[std::lround(n * x[2])] + bend * std::sin(3 * x[0]) * std::cos(2 * x[1]);
            return x;
          }};
}

TEST(Elements, BoundaryLayers) {
  for (const auto& [element, n] :
       {std::pair{Element::p1, 8}, {Element::q1, 14}, {Element::p2, 6}, {Element::q2, 6}}) {
    for (const auto& [aspect, bend] : {std::pair{300.0, 0.0}, {1e4, 0.1}}) {
      EXPECT_TRUE(
          is_solved_and_renewed(clamped(diffusion(wall_mesh(element, n, aspect, bend))), 36))
          << static_cast<int>(element) << ' ' << aspect;
    }
  }
}

// Its matrix has no positive entry, and only deep levels show whether the layer is coarsened well.
TEST(Elements, AStraightBoundaryLayerOfFiniteVolumes) {
  constexpr GlobalIndex n = 40;
  const auto thickness = [](GlobalIndex layer) {
    return std::pow(1e4, std::min(2.0 * static_cast<double>(layer) / n - 1, 0.0));
  };
  Model model{n * n * n, {}};
  for (GlobalIndex i = 0; i < model.size; ++i) {
    const GlobalIndex layer = i / (n * n);
    if (i % n == 0) model.add(i, i, thickness(layer));
    if (i % n + 1 < n) model.link(i, i + 1, thickness(layer));
    if (i / n % n + 1 < n) model.link(i, i + n, thickness(layer));
    if (layer + 1 < n) model.link(i, i + n * n, 2 / (thickness(layer) + thickness(layer + 1)));
  }
  Numbers b(model.size);
  for (GlobalIndex i = 0; i < model.size; ++i) b[i] = thickness(i / (n * n));
  EXPECT_TRUE(is_solved(solve(model.share(b)), 36));
}

TEST(Elements, DiscontinuousGalerkin) {
  for (const auto& [element, n] : {std::pair{Element::p1, 6}, {Element::p2, 3}}) {
    Model model = discontinuous_diffusion({element, {n, n, n}, jitter(n)});
    model.node_size = element == Element::p1 ? 4 : 10;
    EXPECT_TRUE(is_solved_and_renewed(model.share(), 22)) << model.node_size;
  }
}

TEST(Elements, QuadraticSolids) {
  for (const Element element : {Element::p2, Element::q2}) {
    const System system = clamped(elasticity({element, {5, 4, 4}, jitter(5)}));
    EXPECT_TRUE(is_solved_and_renewed(system, 20));
    const SetupReport setup = solve(system).setup;
    // Aggregates would have six unknowns each.
    EXPECT_LT(setup.levels.at(1).unknowns, setup.levels.at(0).unknowns / 2);
    EXPECT_EQ(setup.levels.at(1).block_size, 3);
  }
}

TEST(Elements, QuadraticDiffusionCoarsensToItsVertices) {
  for (const Element element : {Element::p2, Element::q2}) {
    const Assembly model = diffusion({element, {7, 6, 6}, jitter(6)});
    System system = clamped(model);
    if (element == Element::q2) model.add_coordinates(system);  // a pattern shows only edges
    EXPECT_TRUE(is_solved_and_renewed(system, 13));
    EXPECT_NE(solve(system).setup.method.find("linear elements"), std::string::npos);
  }
}

TEST(Elements, ASlenderBeamLosesFewIterationsToFloats) {
  System system = from_gallery("elasticity:6:length=8");
  system.coordinates = {};  // so that the bending modes are left to CG
  Options wide;
  wide.preconditioner.multigrid.precision = Precision::fp64;
  const int in_doubles = solve(system, wide).report.iterations;
  EXPECT_TRUE(is_solved(solve(system), in_doubles + in_doubles / 5));
}

TEST(Elements, ANearlyIncompressibleSolid) {
  EXPECT_TRUE(is_solved(solve(clamped(elasticity({Element::p2, {5, 5, 5}, jitter(5)}, 0.49))), 70));
}

TEST(Elements, AThinPlate) {
  const Mesh mesh{Element::q1, {16, 16, 4}, [](Point x) { return Point{x[0], x[1], x[2] / 50}; }};
  EXPECT_TRUE(is_solved_and_renewed(clamped(elasticity(mesh)), 60));
}

/// The solid with its unknowns renumbered, and its rigid-body modes in the same order.
System with_modes(const Assembly& solid, const std::vector<GlobalIndex>& numbers) {
  const Model model = renumbered(solid, numbers);
  System system = model.share(Numbers(model.size, 1));
  const Size rows = system.matrix.rows();
  system.nullspace = {rows, 6, HostArray<double>(6 * rows, 0)};
  for (GlobalIndex i = 0; i < solid.size; ++i) {
    const Size row = numbers[i] - system.matrix.first_row;
    if (row < 0 || row >= rows) continue;
    const Point& x = solid.points[i / 3];
    system.nullspace.values[i % 3 * rows + row] = 1;
    system.nullspace.values[(3 + (i + 1) % 3) * rows + row] = x[(i + 2) % 3];
    system.nullspace.values[(3 + (i + 2) % 3) * rows + row] = -x[(i + 1) % 3];
  }
  return system;
}

TEST(Elements, NodesAreRecovered) {
  const Assembly solid = elasticity({Element::p2, {5, 5, 4}, jitter(5)});
  for (const bool is_on_rollers : {false, true}) {
    // Without rollers, the unknowns are numbered component by component.
    std::vector<GlobalIndex> numbers(solid.size, -1);
    GlobalIndex count = 0;
    const GlobalIndex nodes = solid.size / 3;
    for (GlobalIndex k = 0; k < solid.size; ++k) {
      const GlobalIndex i = is_on_rollers ? k : k % nodes * 3 + k / nodes;
      if (solid.reference[i / 3][is_on_rollers ? i % 3 : 0] > 0) numbers[i] = count++;
    }
    const System system = with_modes(solid, numbers);
    EXPECT_TRUE(is_solved_and_renewed(system, 30)) << is_on_rollers;
    EXPECT_LT(solve(system).setup.operator_complexity, 1.5) << is_on_rollers;
  }
}

TEST(Elements, ABodyTiedToAnotherByStiffSprings) {
  constexpr int n = 6;  // the second body has n + 1 cells along y, so the meshes do not match
  Assembly model = elasticity({Element::q1, {n, n, n}});
  const Assembly second = elasticity({Element::q1, {n, n + 1, n}, [](Point x) {
                                        return Point{x[0] + 1, x[1], x[2]};
                                      }});
  std::vector<bool> is_fixed = model.on_side(0);
  const GlobalIndex offset = model.size;
  model.append(second);
  model.points.insert(model.points.end(), second.points.begin(), second.points.end());
  is_fixed.resize(model.size);
  for (GlobalIndex i = 0; i < second.size; ++i) {
    const Point& x = second.reference[i / 3];
    if (x[0] > 0) continue;
    const int below = std::min(static_cast<int>(n * x[1]), n - 1);
    const double share = n * x[1] - below;
    const GlobalIndex first = 3 * (n + (n + 1) * (below + (n + 1) * std::lround(n * x[2]))) + i % 3;
    const std::array<std::pair<GlobalIndex, double>, 3> gap{
        {{offset + i, 1}, {first, share - 1}, {first + 3L * (n + 1), -share}}};
    for (const auto& [row, left] : gap) {
      for (const auto& [column, right] : gap) model.add(row, column, 1e4 * left * right);
    }
  }
  Numbers b(model.size, 1);
  impose(model, b, is_fixed, 0);
  EXPECT_TRUE(is_solved_and_renewed(model.with_coordinates(b), 30));
}

TEST(Elements, AFewNegativeEigenvalues) {
  // With one side held, the eigenvalues below 30 are π²/4 times 1, 5, 5, 9 and 9.
  const Outcome outcome = solve(clamped(diffusion({Element::q1, {16, 16, 16}, jitter(16)}, 30)));
  EXPECT_TRUE(is_solved(outcome, 40));
}

TEST(Elements, ScalarsOfHighOrderGetNoBlocks) {
  for (const Element element : {Element::p2, Element::q2}) {
    Assembly model = diffusion({element, {4, 4, 4}, jitter(4)});
    model.node_size = 9;  // 9³ unknowns, which blocks of three would divide on every rank
    Numbers b(model.size, 1);
    impose(model, b, model.on_side(0), 0);
    EXPECT_EQ(solve(model.share(b)).setup.levels.front().block_size, 1);
  }
}

}  // namespace
}  // namespace plinthos::test
