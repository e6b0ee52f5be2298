// What follows when the first method falls short, and what the report says of it.
#include <algorithm>
#include <cmath>

#include "method/properties.hpp"
#include "policy/outlook.hpp"
#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

bool mentions(const Outcome& outcome, const std::string& words) {
  const std::vector<std::string>& notes = outcome.report.notes;
  return std::any_of(notes.begin(), notes.end(), [&](const std::string& note) {
    return note.find(words) != std::string::npos;
  });
}

Options without_direct_solve() {
  Options options;
  options.preconditioner.direct_seconds = 0;
  return options;
}

/// The Laplacian's equations, rotated by seven places, so that no diagonal is left.
Model rotated_equations(int side) {
  Model model = laplacian({side, side});
  for (Model::Entry& entry : model.entries) entry.row = (entry.row + 7) % model.size;
  return model;
}

Model squared(const Model& A) {
  std::vector<std::vector<Model::Entry>> rows(A.size);
  for (const Model::Entry& entry : A.entries) rows[entry.row].push_back(entry);
  Model product{A.size, {}};
  for (const Model::Entry& left : A.entries) {
    for (const Model::Entry& right : rows[left.column])
      product.add(left.row, right.column, left.value * right.value);
  }
  return product;
}

TEST(Fallback, EndsInADirectSolveUnlessThatIsForbidden) {
  const System system = rotated_equations(40).share();
  const Outcome outcome = solve(system);
  EXPECT_TRUE(is_solved(outcome, 100));
  EXPECT_TRUE(mentions(outcome, "changed to sparse LU"));

  const Outcome failed = solve(system, without_direct_solve());
  EXPECT_FALSE(failed.report.converged());
  EXPECT_LT(failed.report.iterations, 300);
  EXPECT_TRUE(mentions(failed, "direct: max seconds"));
  EXPECT_FALSE(mentions(failed, "no solution") || mentions(failed, "at auto")) << failed.report;
}

TEST(Fallback, SlowButSteadyCgIsLeftToFinish) {
  const Model model = squared(laplacian({150, 150}));
  std::mt19937 random(1);
  const Outcome outcome =
      solve(model.share(model.times(random_vector(random, model.size))), without_direct_solve());
  EXPECT_TRUE(is_solved(outcome, 400));
  EXPECT_GT(outcome.report.iterations, 100);
  EXPECT_TRUE(outcome.report.notes.empty()) << outcome.report;
  EXPECT_EQ(outcome.report.krylov, "CG");
}

TEST(Fallback, TheIterationsAloneSolveMildlyIndefiniteAndSkewMatrices) {
  Model shifted = laplacian({40, 40});
  for (int i = 0; i < shifted.size; ++i) shifted.add(i, i, -0.05);
  for (const Model& model : {shifted, skew_chain(600)}) {
    const Outcome outcome = solve(model.share(), without_direct_solve());
    EXPECT_TRUE(is_solved(outcome));
    EXPECT_NE(outcome.setup.method, "sparse LU");
  }
}

TEST(Fallback, AnyAllocationMayFailAndTheBestXStays) {
  const System system = skew_chain(140).share();
  int skips = 0;
  for (int k = 1, quiet = 0; quiet < 3; k += ranks() == 1 ? 1 + k / 32 : 1 + k / 2) {
    const auto engine = make_engine();
    engine->set_matrix(system.matrix.input(), {});
    engine->setup({}, {}, Role::inside_solver);
    engine->fail_allocation(rank() == 0 ? k : 0);
    try {
      const Outcome outcome = solve_again(*engine, system);
      const bool has_skipped = mentions(outcome, "more bytes were needed");
      skips += has_skipped ? 1 : 0;
      quiet = has_skipped || skips == 0 ? 0 : quiet + 1;
      EXPECT_TRUE(outcome.report.converged() || !outcome.report.notes.empty()) << k;
      EXPECT_NEAR(outcome.report.residual, outcome.residual, 1e-10) << k;
      EXPECT_LE(outcome.residual, 1) << k;
    } catch (const Error& error) {
      ASSERT_EQ(skips, 0) << "only before the first iteration may it throw: " << error.what();
    }
    ASSERT_LT(k, 100000);
  }
  EXPECT_GT(skips, 0);
}

TEST(Notes, SayThatThereIsNoSolutionOnlyWhereThatWasChecked) {
  const Model model = laplacian({40, 40}, Boundary::neumann);
  std::vector<double> b(model.size);
  b[0] = 1.004;
  b[900] = -1;
  const Outcome outcome = solve(model.share(b));
  const double least = 0.004 / 40 / std::hypot(1.004, 1);
  EXPECT_TRUE(mentions(outcome, "no solution") && mentions(outcome, "7.1e-05")) << outcome.report;
  EXPECT_LT(outcome.residual, 1.01 * least);
  EXPECT_LT(outcome.report.iterations, 150);

  Model two_parts = model;
  two_parts.append(laplacian({10}));
  b.resize(two_parts.size);
  EXPECT_TRUE(mentions(solve(two_parts.share(b)), "singular to working precision"));
}

TEST(Notes, AdviseOnlyWhatTheUserHasNotDone) {
  Options options;
  options.krylov.max_iterations = 2;
  const Outcome with_all = solve(from_gallery("elasticity:6"), options);
  EXPECT_EQ(with_all.report.notes, std::vector<std::string>{"Try a larger Maximum Iterations."});
  EXPECT_TRUE(mentions(solve(laplacian({30, 30}).share(), options), "near-nullspace"));
}

/// A million unknowns on one core, with two iterative attempts and a direct solve.
class Choosing : public testing::Test {
 protected:
  Outlook outlook_with_direct(double seconds) {
    return {chain, {1e6, 5e6}, 1e9, [seconds] {
              return Forecast{1e6, 5e6, 0, seconds / 4e-10, true};
            }};
  }

  FallbackChain chain{{{{Multigrid{}}, KrylovMethod::cg, 30, {}},
                       {{Patches{}}, KrylovMethod::gmres, 250, {}},
                       {{SparseDirect{}}, KrylovMethod::gmres, 10, {}, Condition::affordable}}};
  Evidence evidence{[] { return false; }};
};

TEST_F(Choosing, AMethodGoesOnUnlessAnotherWouldFinishSooner) {
  const Headway needs_400{0.01, 4, 900};
  EXPECT_TRUE(outlook_with_direct(1000).goes_on(needs_400, evidence));
  EXPECT_FALSE(outlook_with_direct(5).goes_on(needs_400, evidence));
  EXPECT_FALSE(outlook_with_direct(1000).goes_on({0.01, 4, 200}, evidence));
}

TEST_F(Choosing, ADirectSolveThatDoesNotFitLeavesTheOthers) {
  Outlook outlook = outlook_with_direct(5);
  outlook.note_end(80);
  ASSERT_EQ(outlook.choose(8, 900, evidence), 2U);
  chain.go_to(2);
  outlook.note_end(0);
  EXPECT_EQ(outlook.choose(8, 900, evidence), 1U);
}

TEST_F(Choosing, ReturnsToWhatDidBestAndThenGivesUp) {
  Outlook outlook(chain, {1e6, 5e6}, 0, {});
  ASSERT_FALSE(outlook.goes_on({0.002, 4, 900}, evidence));
  outlook.note_end(100);
  ASSERT_EQ(outlook.choose(4, 900, evidence), 1U);
  chain.go_to(1);
  ASSERT_FALSE(outlook.goes_on({0.0001, 4, 840}, evidence));
  outlook.note_end(60);
  ASSERT_EQ(outlook.choose(4, 840, evidence), 0U);
  chain.go_to(0);
  EXPECT_TRUE(outlook.goes_on({0.002, 4, 760}, evidence));
  EXPECT_FALSE(outlook.goes_on({0.0002, 4, 680}, evidence));
  outlook.note_end(160);
  EXPECT_EQ(outlook.choose(4, 680, evidence), std::nullopt);
}

}  // namespace
}  // namespace plinthos::test
