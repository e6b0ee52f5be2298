// Matrices on which a method's time or memory could grow faster than their size.
#include <cmath>

#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

void expect_small(const Outcome& outcome, const Model& model) {
  constexpr Size bytes_per_entry = 400;
  EXPECT_LT(outcome.report.peak_bytes, bytes_per_entry * static_cast<Size>(model.entries.size()));
}

TEST(Proportion, ADominantDiagonalNeedsOneLevel) {
  std::mt19937 random(3);
  Model pagerank{5000, {}};
  for (int page = 0; page < 5000; ++page) {
    pagerank.add(page, page, 1);
    for (int link = 0; link < 5; ++link)
      pagerank.add(static_cast<GlobalIndex>(random() % (1 + random() % 5000)), page, -0.17);
  }
  Model short_step = laplacian({60, 60});
  for (int i = 0; i < short_step.size; ++i) short_step.add(i, i, 2);
  for (const Model& model : {pagerank, short_step}) {
    const Outcome outcome = solve(model.share());
    EXPECT_TRUE(is_solved(outcome, 15));
    EXPECT_EQ(outcome.setup.levels.size(), 1U);
    EXPECT_TRUE(outcome.report.notes.empty());
  }
}

TEST(Proportion, AGraphWithoutGeometryDoesNotFillIn) {
  std::mt19937 random(4);
  Model model{40000, {}};
  model.add(0, 0, 1);
  for (int i = 1; i < 40000; ++i) {
    model.link(i, i - 1, 1);
    model.link(i, static_cast<GlobalIndex>(random() % i), std::pow(10.0, random() % 3));
  }
  const Outcome outcome = solve(model.share());
  EXPECT_TRUE(is_solved(outcome, 60));
  EXPECT_LT(outcome.setup.operator_complexity, 4) << outcome.setup;
}

void expect_zeros_dropped(Model model) {
  std::mt19937 random(5);
  const int plain = solve(model.share()).report.iterations;
  const auto first_zero = static_cast<std::ptrdiff_t>(model.entries.size());
  for (int k = 0; k < 15000; ++k)
    model.link(k % 10000, static_cast<GlobalIndex>(random() % 10000), 0);
  const auto engine = make_engine();
  const System with_zeros = model.share();
  const Outcome outcome = solve(*engine, with_zeros);
  EXPECT_TRUE(is_solved(outcome, plain + 2));
  EXPECT_LT(outcome.setup.operator_complexity, 1.5);

  for (auto e = model.entries.begin() + first_zero; e != model.entries.begin() + first_zero + 400;
       ++e)
    e->value = e->row == e->column ? 1 : -1;
  const System linked = model.share();
  engine->set_values(linked.matrix.values.data());
  engine->setup({}, {}, Role::inside_solver);
  EXPECT_TRUE(is_solved(solve_again(*engine, linked), 30));
}

TEST(Proportion, StoredZerosAreDroppedAndMayGetValuesLater) {
  Model model = laplacian({100, 100});
  expect_zeros_dropped(model);
  // In a scattered numbering only the coarse matrix shows that they are no element's.
  for (Model::Entry& e : model.entries)
    e = {e.row * 3571 % 10000, e.column * 3571 % 10000, e.value};
  expect_zeros_dropped(model);
}

TEST(Proportion, ADenseRowAndColumnAreSetAside) {
  std::mt19937 random(6);
  Model model = laplacian({60, 60});
  const GlobalIndex last = model.size++;
  const std::vector<double> border = random_vector(random, 2 * last);
  for (GlobalIndex i = 0; i < last; ++i) {
    model.add(i, last, std::abs(border[i]));
    model.add(last, i, std::abs(border[last + i]) / 3600);
  }
  model.add(last, last, 1);
  const Outcome outcome = solve(model.share());
  EXPECT_TRUE(is_solved(outcome, 25));
  EXPECT_EQ(outcome.setup.method, "bordering");
}

TEST(Proportion, AnUnknownInEveryConstraintKeepsTheSchurComplementSparse) {
  Model model = laplacian({80, 80});
  for (int slave = 1; slave <= 2500; ++slave) {
    const GlobalIndex multiplier = model.size++;
    for (const auto& [unknown, weight] : {std::pair{slave, 1.0}, {0, -1.0}}) {
      model.add(multiplier, unknown, weight);
      model.add(unknown, multiplier, weight);
    }
  }
  for (const auto type :
       {PreconditionerType::automatic, PreconditionerType::multigrid, PreconditionerType::simple}) {
    Options options;
    options.preconditioner.type = type;
    options.preconditioner.falls_back = false;
    options.krylov.restart = 50;
    // Monolithic aggregation suits no ties, and is only asked to stay small.
    const bool is_monolithic = type == PreconditionerType::multigrid;
    options.krylov.max_iterations = is_monolithic ? 5 : 200;
    const Outcome outcome = solve(model.share(), options);
    EXPECT_TRUE(is_monolithic || is_solved(outcome)) << outcome.report;
    expect_small(outcome, model);
  }
}

TEST(Proportion, TooManyModesAreCutShortWithANote) {
  System system = laplacian({60, 60}).share();
  const int plain = solve(system).report.iterations;
  const Size rows = system.matrix.rows();
  system.nullspace = {rows, 9, HostArray<double>(9 * rows)};
  for (Size k = 0; k < 9 * rows; ++k) {
    const auto [y, x] = std::lldiv(system.matrix.first_row + k % rows, 60);
    const auto [of_x, of_y] = std::lldiv(k / rows, 3);
    system.nullspace.values[k] = std::pow(x, of_x) * std::pow(y, of_y);
  }
  const Outcome outcome = solve(system);
  EXPECT_TRUE(is_solved(outcome, plain + 3));
  ASSERT_EQ(outcome.report.notes.size(), 1U);
  EXPECT_NE(outcome.report.notes[0].find("of the 9 near-nullspace vectors"), std::string::npos);
}

}  // namespace
}  // namespace plinthos::test
