// A session solves with the transpose, and preconditions several columns at once.
#include <cmath>

#include "session/session.hpp"
#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

Model transposed(Model model) {
  for (Model::Entry& entry : model.entries) std::swap(entry.row, entry.column);
  return model;
}

/// The residual of a transposed solve, recomputed with a transpose that the session has not seen.
double adjoint_residual(Session& session, const Model& model) {
  const System truth = transposed(model).share();
  Session& adjoint = session.transposed();
  if (!adjoint.has_preconditioner()) adjoint.setup({}, {}, Role::inside_solver);
  std::vector<double> x(truth.rhs.size());
  SolveRequest request;
  request.size = truth.matrix.unknowns();
  request.b = truth.rhs.data();
  request.x = x.data();
  EXPECT_TRUE(adjoint.solve(request, {}).converged());
  return relative_residual(truth, x);
}

TEST(Transposed, FollowsNewValuesAndNewPatterns) {
  Session session(MPI_COMM_WORLD, backend());
  std::mt19937 random(1);
  for (const int block_size : {1, 3, 2}) {
    Model model = random_blocks(random, 300, block_size, 4, false);
    const System first = model.share();
    session.set_matrix({first.matrix.input()}, {});
    EXPECT_LT(adjoint_residual(session, model), 1e-8);

    model.transform(
        [](const Model::Entry& at) { return at.value * (at.row < at.column ? 0.9 : 1); });
    const System second = model.share();
    session.set_values(second.matrix.values.data());
    EXPECT_LT(adjoint_residual(session, model), 1e-8);
    session.setup({}, {}, Role::inside_solver);
    EXPECT_TRUE(session.transposed().has_preconditioner()) << "each keeps its own";
  }
}

TEST(Transposed, NeedsAMatrix) {
  Session session(MPI_COMM_WORLD, backend());
  EXPECT_TRUE(refuses([&] { session.transposed(); }, "no matrix"));
}

std::vector<Model> differently_prepared_models() {
  const auto scale = [](GlobalIndex i) { return std::pow(10, i % 5); };
  std::vector<Model> models(4, laplacian({30, 30}));
  models[1].transform([&](const Model::Entry& at) { return at.value * scale(at.row); });
  models[2].transform([&](const Model::Entry& at) { return at.value * scale(at.column); });
  models[3].transform(
      [](const Model::Entry& at) { return at.row < 30 && at.row != at.column ? 0 : at.value; });
  std::mt19937 random(2);
  models.push_back(random_blocks(random, 300, 3, 4, false));
  models.push_back(stokes(12));
  return models;
}

TEST(PreconditionedColumns, AreAsEachAlone) {
  std::mt19937 random(3 + rank());
  PreconditionerOptions options;
  options.multigrid.precision = Precision::fp64;
  for (const Model& model : differently_prepared_models()) {
    const System system = model.share();
    Session session(MPI_COMM_WORLD, backend());
    session.set_matrix({system.matrix.input()}, {});
    session.setup(options, {}, Role::fixed_operator);
    for (const int count : {0, 3, 6, 9, 13}) {
      std::vector<std::vector<double>> columns(count);
      std::vector<std::vector<double>> alone(count);
      std::vector<double*> in_place;
      for (int c = 0; c < count; ++c) {
        alone[c] = columns[c] = random_vector(random, system.matrix.unknowns());
        session.precondition(columns[c].data(), alone[c].data());
        in_place.push_back(columns[c].data());
      }
      session.precondition_columns({in_place.begin(), in_place.end()}, in_place);
      double worst = 0;
      for (int c = 0; c < count; ++c) {
        for (std::size_t i = 0; i < alone[c].size(); ++i)
          worst =
              std::max(worst, std::abs(columns[c][i] - alone[c][i]) / (1 + std::abs(alone[c][i])));
      }
      EXPECT_LT(worst, 1e-9) << count << " columns of " << model.size;
    }
  }
}

}  // namespace
}  // namespace plinthos::test
