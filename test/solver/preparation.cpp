// One system, assembled in many ways, must cost what its clean twin does and give the same x.
#include <cmath>

#include "support/elements.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

using Numbers = std::vector<double>;

Numbers whole_x(const Outcome& outcome) {
  return whole(outcome.x.data(), static_cast<Size>(outcome.x.size()));
}

/// Powers of ten, spread over the given number of decades.
Numbers random_scales(GlobalIndex size, double decades) {
  std::mt19937 random(7);
  Numbers scales = random_vector(random, size);
  for (double& scale : scales) scale = std::pow(10, decades * scale / 2);
  return scales;
}

class Twins : public testing::TestWithParam<int> {
 protected:
  /// A scalar problem, a clamped solid, or a solid on rollers.
  Twins()
      : free(GetParam() == 0 ? diffusion({Element::p2, {5, 5, 5}, jitter(5)})
                             : elasticity({Element::q1, {8, 6, 6}, jitter(8)})),
        is_fixed(free.on_side(0)) {
    for (int axis = 0; axis < 3 && GetParam() == 2; ++axis) {
      const std::vector<bool> side = free.on_side(axis);
      for (GlobalIndex i = axis; i < free.size; i += 3) is_fixed[i] = side[i];
    }
    assemble(Imposed::symmetrically, 1);
    const Outcome outcome = solve(model.with_coordinates(b));
    EXPECT_TRUE(is_solved(outcome, 20));
    iterations = outcome.report.iterations;
    truth = whole_x(outcome);
  }

  void assemble(Imposed how, double weight, double stiffness = 1) {
    model = free;
    model.transform([&](const Model::Entry& entry) { return stiffness * entry.value; });
    b.assign(model.size, 0.01 * stiffness);
    impose(model, b, is_fixed, 0.5, how, weight);
  }

  void scale_rows(const Numbers& scales) {
    model.transform([&](const Model::Entry& entry) { return scales[entry.row] * entry.value; });
    for (GlobalIndex i = 0; i < model.size; ++i) b[i] *= scales[i];
  }

  /// `units` turn x into the twin's.
  testing::AssertionResult matches_twin(double tolerance = 1e-6, const Numbers& units = {}) {
    const Outcome outcome = solve(model.with_coordinates(b));
    Numbers x = whole_x(outcome);
    for (std::size_t i = 0; i < units.size(); ++i) x[i] *= units[i];
    const double error = relative_error(x, truth);
    if (error > tolerance) return testing::AssertionFailure() << "x is off by " << error;
    if (!outcome.report.notes.empty()) return testing::AssertionFailure() << outcome.report;
    return is_solved(outcome, iterations + 3);
  }

  Assembly free;
  std::vector<bool> is_fixed;
  Assembly model;
  Numbers b;
  int iterations = 0;
  Numbers truth;
};

INSTANTIATE_TEST_SUITE_P(Preparation, Twins, testing::Values(0, 1, 2));

TEST_P(Twins, IdentityRowsInAnyUnits) {
  for (const double stiffness : {1.0, 1e-12, 1e4, -1.0}) {
    for (const Imposed how : {Imposed::by_rows, Imposed::symmetrically}) {
      assemble(how, 1, stiffness);
      EXPECT_TRUE(matches_twin()) << stiffness;
    }
  }
}

TEST_P(Twins, Penalties) {
  for (const double penalty : {1e3, 1e8, 1e15, 1e20, 1e30, 1e60}) {
    assemble(Imposed::by_penalty, penalty);
    EXPECT_TRUE(matches_twin(1e-6 + 1 / penalty)) << penalty;
  }
}

TEST_P(Twins, ScaledRows) {
  for (const Imposed how : {Imposed::symmetrically, Imposed::by_rows, Imposed::by_penalty}) {
    assemble(how, how == Imposed::by_penalty ? 1e20 : 1);
    Numbers scales = random_scales(model.size, 8);
    for (GlobalIndex i = 0; i < model.size; i += 5) scales[i] *= -1;
    scale_rows(scales);
    EXPECT_TRUE(matches_twin()) << static_cast<int>(how);
  }
}

TEST_P(Twins, ScaledColumns) {
  const Numbers units = random_scales(model.size, 4);
  model.transform([&](const Model::Entry& entry) { return entry.value * units[entry.column]; });
  EXPECT_TRUE(matches_twin(1e-6, units));
}

TEST_P(Twins, AFiniteDifferenceJacobian) {
  std::mt19937 random(3);
  std::normal_distribution<double> normal;
  model.transform(
      [&](const Model::Entry& entry) { return entry.value * (1 + 1e-8 * normal(random)); });
  EXPECT_TRUE(matches_twin(1e-5));
}

// Convection leaves no symmetry to find, so only the stopping rule can see the faint equations.
TEST(StoppingRule, SeesEquationsInFaintUnits) {
  Model model = laplacian({30, 30});
  for (int i = 0; i < model.size; ++i) model.add(i, (i * 7 + 3) % model.size, -1e-3);
  const GlobalIndex half = model.size;
  Model easy{half, {}};
  for (int i = 0; i < half; ++i) {
    easy.add(i, i, 1);
    easy.add(i, (i + 1) % half, 0.02);
  }
  model.append(easy);
  Numbers truth(model.size);
  for (int i = 0; i < model.size; ++i) truth[i] = 2 + std::sin(0.01 * i);
  model.transform(
      [&](const Model::Entry& entry) { return (entry.row < half ? 1e-12 : 1) * entry.value; });
  const Outcome outcome = solve(model.share(model.times(truth)));
  EXPECT_TRUE(is_solved(outcome, 40));
  EXPECT_LT(relative_error(whole_x(outcome), truth), 1e-5);
}

TEST(StoppingRule, ANamedRuleIsKeptAndFixedRowsAreStillSolved) {
  Model model = laplacian({20, 20}, Boundary::neumann);
  Numbers b(model.size, 1);
  std::vector<bool> is_fixed(model.size);
  is_fixed[0] = true;
  impose(model, b, is_fixed, 3, Imposed::by_penalty, 1e30);
  Options options;
  options.krylov.scale = ResidualScale::rhs;
  const Outcome outcome = solve(model.share(b), options);
  EXPECT_TRUE(is_solved(outcome, 0));
  EXPECT_DOUBLE_EQ(whole_x(outcome)[0], 3);
}

TEST(UnusedInput, IsNamedInTheNotes) {
  System system = from_gallery("convection:8");
  const Size rows = system.matrix.unknowns();
  system.nullspace = {rows, 1, HostArray<double>(rows, 1.0)};
  const Outcome outcome = solve(system);
  EXPECT_TRUE(is_solved(outcome));
  ASSERT_EQ(outcome.report.notes.size(), 1U);
  EXPECT_NE(outcome.report.notes[0].find("near-nullspace was not used"), std::string::npos);

  system = from_gallery("poisson7:8");
  system.coordinates = {rows, 1, HostArray<double>(rows, 1.0)};
  const std::vector<std::string> notes = solve(system).report.notes;
  ASSERT_EQ(notes.size(), 1U);
  EXPECT_NE(notes[0].find("coordinates were not used"), std::string::npos);
}

}  // namespace
}  // namespace plinthos::test
