// The mathematics of a hierarchy and its cycle.
#include "multigrid/hierarchy.hpp"
#include "composition/build.hpp"
#include "engine/dense_truth.hpp"
#include "method/properties.hpp"
#include "policy/customise.hpp"
#include "policy/presets.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

class Levels : public EngineTest {
 protected:
  static Multigrid method(bool is_definite = true, MultigridOptions options = {}) {
    options.coarse_size = 15;
    return customise(is_definite ? definite_multigrid({}) : nonsymmetric_multigrid(), options, 0,
                     Role::fixed_operator);
  }

  Hierarchy build(const Matrix& A, const Multigrid& multigrid, const Modes& modes = {}) {
    problem = Problem::of(exec, A.borrow());
    problem.is_symmetric = is_symmetric(multigrid);
    problem.modes = modes.borrow();
    coarseners.clear();
    return build_hierarchy(exec, multigrid, problem, coarseners, Reuse::none);
  }

  Problem problem;
  Coarseners coarseners;

  /// The preconditioner as a matrix, transposed.
  Dense columns_of(Preconditioner& M, const Matrix& A) {
    const Size n = A.global_unknowns();
    Dense result{n, n, {}};
    Array<double> z(exec, A.scalar_rows());
    for (Size j = 0; j < n; ++j) {
      std::vector<double> unit(n);
      unit[j] = 1;
      M.solve(upload(exec, unit.data() + A.partition.first() * A.height, z.size()).data(),
              z.data());
      const Dense column = dense(z, z.size());
      result.values.insert(result.values.end(), column.values.begin(), column.values.end());
    }
    return result;
  }
};

TEST_F(Levels, CoarseMatricesAreGalerkinProducts) {
  for (const auto& [spec, is_definite] :
       {std::pair{"reservoir:9", true}, {"elasticity:5:length=4", true}, {"euler:5", false}}) {
    const System system = test::from_gallery(spec);
    const Matrix A = matrix_of(system);
    const Modes modes =
        system.coordinates.columns > 0
            ? rigid_body_modes(exec, A, import_points(exec, A, system.coordinates.input()))
            : Modes{};
    const Hierarchy hierarchy = build(A, method(is_definite), modes);
    ASSERT_GE(hierarchy.levels.size(), 3U) << spec;
    for (std::size_t l = 0; l + 1 < hierarchy.levels.size(); ++l) {
      const SetupLevel& level = hierarchy.levels[l];
      EXPECT_LT(difference(dense(hierarchy.levels[l + 1].problem->A),
                           dense(level.R) * (dense(level.problem->A) * dense(level.P))),
                1e-12)
          << spec;
      if (is_definite) {
        EXPECT_EQ(difference(dense(level.R), dense(level.P).transposed()), 0) << spec;
      }
    }
  }
}

TEST_F(Levels, ScalarProlongatorsReproduceTheNullVector) {
  const Matrix A = matrix_of(test::laplacian({12, 10, 8}, test::Boundary::neumann, {1, 3, 0.1}));
  for (const bool is_definite : {true, false}) {
    const Hierarchy hierarchy = build(A, method(is_definite));
    for (std::size_t l = 0; l + 1 < hierarchy.levels.size(); ++l) {
      const Dense P = dense(hierarchy.levels[l].P);
      const auto ones = [](Size n) { return Dense{n, 1, std::vector<double>(n, 1)}; };
      EXPECT_LT(difference(P * ones(P.columns), ones(P.rows)), 1e-12);
    }
  }
}

TEST_F(Levels, TentativeProlongatorsAreOrthonormalAndReproduceTheModes) {
  const System system = test::from_gallery("elasticity:6");
  const Matrix A = matrix_of(system);
  const Modes modes = rigid_body_modes(exec, A, import_points(exec, A, system.coordinates.input()));
  MultigridOptions plain;
  plain.coarsening.prolongation = Prolongation::plain;
  const Hierarchy hierarchy = build(A, method(true, plain), modes);
  const Problem& coarse = *hierarchy.levels[1].problem;
  const Dense T = dense(hierarchy.levels[0].P);
  const Dense B = dense(modes.values, A.scalar_rows(), 6);
  EXPECT_LT(difference(T * dense(coarse.modes.values, coarse.A.scalar_rows(), 6), B), 1e-12);
  Dense identity{T.columns, T.columns};
  for (Size i = 0; i < T.columns; ++i) identity(i, i) = 1;
  EXPECT_LT(difference(T.transposed() * T, identity), 1e-12);

  // Away from the clamped face, rigid motions strain nothing.
  const Dense forces = dense(A) * B;
  for (Size row = 0; row < forces.rows; ++row) {
    for (int c = 0; c < 6 && row / 3 % 6 > 0; ++c) EXPECT_NEAR(forces(row, c), 0, 1e-12);
  }
}

TEST_F(Levels, SmoothedProlongatorsReproduceTheModesWhereTheMatrixAnnihilatesThem) {
  const System system = test::from_gallery("elasticity:9:decades=4");
  const Matrix A = matrix_of(system);
  const Modes modes = rigid_body_modes(exec, A, import_points(exec, A, system.coordinates.input()));
  const Hierarchy hierarchy = build(A, method(), modes);
  const Problem& coarse = *hierarchy.levels[1].problem;
  const Dense B = dense(modes.values, A.scalar_rows(), 6);
  const Dense found =
      dense(hierarchy.levels[0].P) * dense(coarse.modes.values, coarse.A.scalar_rows(), 6);
  for (Size row = 0; row < B.rows; ++row) {
    for (int c = 0; c < 6 && row / 3 % 9 > 0; ++c)
      ASSERT_NEAR(found(row, c), B(row, c), 1e-10) << row;
  }
}

TEST_F(Levels, TheCycleIsSymmetricAndContracts) {
  for (const auto& [spec, most_left] : {std::pair("reservoir:6", 0.15), {"elasticity:4", 0.65}}) {
    const System system = test::from_gallery(spec);
    const Matrix A = matrix_of(system);
    for (const SmootherType smoother :
         {SmootherType::chebyshev, SmootherType::jacobi, SmootherType::gauss_seidel,
          SmootherType::symmetric_gauss_seidel}) {
      MultigridOptions chosen;
      chosen.smoother.type = smoother;
      chosen.precision = smoother == SmootherType::chebyshev ? Precision::fp16 : Precision::fp64;
      problem = Problem::of(exec, A.borrow());
      if (A.height > 1)
        problem.modes =
            rigid_body_modes(exec, A, import_points(exec, A, system.coordinates.input()));
      const Dense M = columns_of(*build_preconditioner(exec, {method(true, chosen)}, problem), A);
      EXPECT_LT(difference(M, M.transposed()), 1e-12) << spec << ' ' << static_cast<int>(smoother);

      const Dense K = dense(A);
      Dense error{K.rows, 1, test::random_vector(random, K.rows)};
      const auto energy = [&] { return (error.transposed() * (K * error))(0, 0); };
      for (int cycle = 0; cycle < 10; ++cycle) {
        const double before = energy();
        const Dense correction = M * (K * error);
        for (Size i = 0; i < K.rows; ++i) error(i, 0) -= correction(i, 0);
        EXPECT_LT(energy(), most_left * before) << spec << ' ' << static_cast<int>(smoother);
      }
    }
  }
}

}  // namespace
}  // namespace plinthos::PLINTHOS_BACKEND
