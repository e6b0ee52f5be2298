// Systems as applications assemble them, through each front: a small residual must mean a right x.
#include <cmath>

#include "fronts/front.hpp"
#include "support/elements.hpp"

namespace plinthos::test {
namespace {

using Assembled = FrontTest;

INSTANTIATE_TEST_SUITE_P(Front, Assembled, testing::ValuesIn(front_kinds()),
                         testing::PrintToStringParamName());

constexpr int side = 24;

void distribute(Application& application, const Model& model) {
  std::vector<int> owners(model.size / model.node_size);
  for (std::size_t node = 0; node < owners.size(); ++node)
    owners[node] = static_cast<int>(node * ranks() / owners.size());
  application.set_matrix(model, MPI_COMM_WORLD, owners);
}

/// With u = 1 on one edge and a unit load, each line of the grid is a chain, solved by a parabola.
TEST_P(Assembled, BoundaryValuesDoNotHideTheInterior) {
  struct Way {
    Imposed how;
    double weight;
    double conductivity;
  };
  for (const auto& [how, weight, conductivity] : {Way{Imposed::by_penalty, 1e30, 1},
                                                  {Imposed::by_penalty, 1e10, 1},
                                                  {Imposed::by_rows, 1, 1e-12},
                                                  {Imposed::symmetrically, 1, 1e-12},
                                                  {Imposed::by_rows, 1, -1}}) {
    Model model = laplacian({side, side}, Boundary::neumann, {conductivity, conductivity});
    const double load = 1.0 / (side * side);
    Numbers b(model.size, conductivity * load);
    Numbers truth(model.size);
    std::vector<bool> is_fixed(model.size);
    for (int i = 0; i < model.size; ++i) {
      const int step = i % side;
      is_fixed[i] = step == 0;
      truth[i] = 1 + load * step * (2 * side - 1 - step) / 2;
    }
    impose(model, b, is_fixed, 1, how, weight);
    Application application(GetParam());
    distribute(application, model);
    Numbers x(model.size);
    EXPECT_TRUE(application.solve(b, x)) << weight << ' ' << conductivity;
    EXPECT_LT(relative_error(x, truth), 1e-6) << weight << ' ' << conductivity;
  }
}

/// Backward Euler with insulated walls: a uniform source heats by exactly itself in each step.
TEST_P(Assembled, AWarmStartStillFollowsAWeakSource) {
  Model model = laplacian({side, side}, Boundary::neumann);
  for (int i = 0; i < model.size; ++i) model.add(i, i, 1);
  Application application(GetParam(), 1e-5);
  distribute(application, model);
  constexpr double source = 1e-4;
  constexpr int steps = 5;
  Numbers x(model.size, 300);
  for (int step = 0; step < steps; ++step) {
    Numbers b = x;
    for (double& entry : b) entry += source;
    ASSERT_TRUE(application.solve(b, x));
  }
  for (const double temperature : x) ASSERT_NEAR(temperature - 300, steps * source, 1e-3 * source);
}

TEST_P(Assembled, ASteadyStateKeepsConverging) {
  for (const Boundary boundary : {Boundary::dirichlet, Boundary::neumann}) {
    const Model model = laplacian({side, side}, boundary);
    Numbers x(model.size);
    for (int i = 0; i < model.size; ++i) x[i] = std::sin(0.01 * i);
    const Numbers b = model.times(x);
    Application application(GetParam());
    distribute(application, model);
    x.assign(model.size, 0);
    for (int step = 0; step < 4; ++step) EXPECT_TRUE(application.solve(b, x)) << step;
    EXPECT_LT(application.residual(b, x), 1e-12);
  }
}

TEST_P(Assembled, APenaltyOnElasticityGivesTheClampedAnswer) {
  const Assembly free = elasticity({Element::q1, {6, 3, 3}});
  Numbers truth;
  for (const double penalty : {0.0, 1e20, 1e30}) {
    Model model = free;
    Numbers b(model.size, 1);
    impose(model, b, free.on_side(0), 0, penalty > 0 ? Imposed::by_penalty : Imposed::symmetrically,
           penalty > 0 ? penalty : 1);
    Application application(GetParam());
    distribute(application, model);
    Numbers x(model.size);
    EXPECT_TRUE(application.solve(b, x)) << penalty;
    if (penalty == 0) truth = x;
    EXPECT_LT(application.residual(b, x), 1.01e-8 * std::sqrt(model.size)) << penalty;
    EXPECT_LT(relative_error(x, truth), 1e-6) << penalty;
  }
}

}  // namespace
}  // namespace plinthos::test
