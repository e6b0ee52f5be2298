// PETSc's kinds of matrix, their changes, and what a program attaches to them.
#include "petsc/program.hpp"

namespace plinthos::test {
namespace {

class Matrices : public PetscProgram {
 protected:
  /// [A G; Gᵀ 0], where G has a column for every eighth row, with 1 there and −1 in the next row.
  Mat saddle_point() {
    PetscInt first = 0;
    const PetscInt rows = get<PetscInt>(MatGetOwnershipRange, A, &first) - first;
    Mat G = keep(get<Mat>(MatCreateAIJ, PETSC_COMM_WORLD, rows, rows / 8, PETSC_DETERMINE,
                          PETSC_DETERMINE, 1, nullptr, 0, nullptr));
    PetscInt column = 0;
    get<PetscInt>(MatGetOwnershipRangeColumn, G, &column);
    for (PetscInt k = 0; k < rows / 8; ++k) {
      check(MatSetValue(G, first + 8 * k, column + k, 1, INSERT_VALUES));
      check(MatSetValue(G, first + 8 * k + 1, column + k, -1, INSERT_VALUES));
    }
    assemble(G);
    std::vector<Mat> blocks{A, G, keep(get<Mat>(MatTranspose, G, MAT_INITIAL_MATRIX)), nullptr};
    return keep(get<Mat>(MatCreateNest, PETSC_COMM_WORLD, 2, nullptr, 2, nullptr, blocks.data()));
  }

  HostArray<double> interleaved_coordinates() const {
    const HostColumns& points = system.coordinates;
    HostArray<double> values(points.values.size());
    for (Size k = 0; k < 3 * points.rows; ++k)
      values[k] = points.values[k % 3 * points.rows + k / 3];
    return values;
  }
};

TEST_F(Matrices, OfEachTypeAreSolvedAndFollowedThroughNewValues) {
  for (const std::string& way : {as_ksp, as_pc}) {
    for (const char* type : {MATAIJ, MATBAIJ, MATSBAIJ}) {
      SCOPED_TRACE(way + type);
      load("elasticity:5");
      check(MatSetOption(A, MAT_SYMMETRIC, PETSC_TRUE));
      A = keep(get<Mat>(MatConvert, A, type, MAT_INITIAL_MATRIX));
      assemble(A);  // or the next assembly would count as a new pattern
      start(way + "-plinthos_reuse_type RP");
      expect_solved();
      check(MatShift(A, 0.5));
      expect_solved();
      EXPECT_TRUE(view_has("reusing RP"));
    }
  }
}

TEST_F(Matrices, MayGetANewPatternOrBeReplaced) {
  load("poisson7:9");
  start(as_ksp);
  expect_solved();
  if (rank == 0) check(MatSetValue(A, 0, 700, -0.5, INSERT_VALUES));
  assemble(A);
  expect_solved();
  load("convection:9");
  check(KSPSetOperators(ksp, A, A));
  expect_solved();
}

TEST_F(Matrices, KeepTheirPreconditionerIfAsked) {
  for (const std::string& way : {as_ksp, as_pc}) {
    load("poisson7:12");
    start(way + "-ksp_reuse_preconditioner");
    expect_solved();
    check(MatShift(A, 0.05));
    expect_solved();
    EXPECT_TRUE(view_has("reusing full"));
  }
}

TEST_F(Matrices, MayDifferFromThePreconditionersOrHaveNoEntries) {
  load("poisson7:9");
  Mat Pmat = keep(get<Mat>(MatDuplicate, A, MAT_COPY_VALUES));
  check(MatShift(A, 0.3));
  A = keep(get<Mat>(MatCreateComposite, PETSC_COMM_WORLD, 1, &A));
  start(as_ksp);
  check(KSPSetOperators(ksp, A, Pmat));
  expect_solved();
}

TEST_F(Matrices, ThatAreNestedAreSolvedAlsoAfterABlockHasChanged) {
  load("poisson7:9");
  Mat block = A;
  A = saddle_point();
  b = keep(get<Vec>(MatCreateVecs, A, &x));
  keep(x);
  check(VecSet(b, 1));
  for (const std::string& way : {as_ksp, as_pc}) {
    start(way);
    expect_solved();
    check(MatScale(block, 2));
    expect_solved();
  }
}

TEST_F(Matrices, TakeFieldsFromThePc) {
  load("poisson7:6");
  start(as_ksp);
  IS foreign = keep(get<IS>(ISCreateStride, PETSC_COMM_WORLD, 1, 1000, 1));
  check(PCFieldSplitSetIS(get<PC>(KSPGetPC, ksp), "u", foreign));
  EXPECT_TRUE(fails_with("a field lists row 1000", [&] { return KSPSetUp(ksp); }));

  Mat nested = saddle_point();
  std::vector<IS> fields(2);
  check(MatNestGetISs(nested, fields.data(), nullptr));
  A = keep(get<Mat>(MatConvert, nested, MATAIJ, MAT_INITIAL_MATRIX));
  b = keep(get<Vec>(MatCreateVecs, A, &x));
  keep(x);
  check(VecSet(b, 1));
  start(as_ksp + "-plinthos_type field_split");
  for (IS field : fields) check(PCFieldSplitSetIS(get<PC>(KSPGetPC, ksp), nullptr, field));
  expect_solved();
}

TEST_F(Matrices, GainFromRigidBodyModesOrCoordinates) {
  load("elasticity:6:length=6");
  start(as_ksp);
  expect_solved();
  const PetscInt without = iterations();

  HostArray<double> points = interleaved_coordinates();
  start(as_ksp);
  check(PCSetCoordinates(get<PC>(KSPGetPC, ksp), 3, system.matrix.rows(), points.data()));
  expect_solved();
  EXPECT_LT(iterations(), without);

  auto* modes = keep(get<MatNullSpace>(MatNullSpaceCreateRigidBody, vector_of(points)));
  check(MatSetNearNullSpace(A, modes));
  start(as_ksp);
  expect_solved();
  EXPECT_LT(iterations(), without);
}

TEST_F(Matrices, ThatAreSingularGiveNoPartInTheirNullspace) {
  load("poisson7:9");
  check(MatGetRowSum(A, x));
  check(VecScale(x, -1));
  check(MatDiagonalSet(A, x, ADD_VALUES));
  auto* constants =
      keep(get<MatNullSpace>(MatNullSpaceCreate, PETSC_COMM_WORLD, PETSC_TRUE, 0, nullptr));
  check(MatSetNullSpace(A, constants));
  check(MatNullSpaceRemove(constants, b));
  for (const std::string& way :
       {as_ksp, as_pc + "-ksp_type cg -ksp_pc_side left -ksp_norm_type unpreconditioned"}) {
    start(way);
    expect_solved();
    EXPECT_NEAR(get<PetscScalar>(VecSum, x), 0, 1e-9);
  }
}

TEST_F(Matrices, WithABadRowFailThePcUntilTheyAreMended) {
  for (const std::string& way : {as_ksp, as_pc}) {
    load("poisson7:6");
    start(way);
    for (const double value : {std::nan(""), 6.0}) {
      if (rank == 0) check(MatSetValue(A, 5, 5, value, INSERT_VALUES));
      assemble(A);
      check(KSPSetOperators(ksp, A, A));
      EXPECT_EQ(solve(), std::isnan(value) ? KSP_DIVERGED_PC_FAILED : KSP_CONVERGED_RTOL) << way;
    }
  }
}

}  // namespace
}  // namespace plinthos::test
