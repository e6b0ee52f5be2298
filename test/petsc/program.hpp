// A test as a program that uses PETSc, and meets Plinthos only through options.
#pragma once

#include <cmath>
#include <vector>

#include "gallery/gallery.hpp"
#include "petsc/calls.hpp"
#include "support/support.hpp"

namespace plinthos::test {

using petsc::check;
using petsc::get;

class PetscLifetime : public testing::Environment {
  void SetUp() override {
    check(PetscOptionsSetValue(nullptr, "-dll_append", PLINTHOS_PLUG_IN));
    check(PetscInitializeNoArguments());
  }
  void TearDown() override { check(PetscFinalize()); }
};
inline const auto* const petsc_lifetime = testing::AddGlobalTestEnvironment(new PetscLifetime);

class PetscProgram : public testing::Test {
 protected:
  PetscProgram() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  }

  /// It lasts to the end of the test.
  template <class Handle>
  Handle keep(Handle handle) {
    kept_.push_back(petsc::own(handle));
    return handle;
  }

  /// Sets A, b and x, for this rank's rows of a scalar or block matrix.
  void load(const System& given) {
    system = given;
    const HostMatrix& rows = system.matrix;
    const int size = rows.block_size;
    const auto count = static_cast<PetscInt>(rows.unknowns());
    A = keep(get<Mat>(MatCreate, PETSC_COMM_WORLD));
    check(MatSetSizes(A, count, count, PETSC_DETERMINE, PETSC_DETERMINE));
    check(MatSetBlockSize(A, size));
    check(MatSetType(A, MATAIJ));
    check(MatSeqAIJSetPreallocation(A, 27 * size, nullptr));
    check(MatMPIAIJSetPreallocation(A, 27 * size, nullptr, 27 * size, nullptr));
    check(MatSetOption(A, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
    for (Index i = 0; i < rows.rows(); ++i) {
      for (Size k = rows.offsets[i]; k < rows.offsets[i + 1]; ++k) {
        const auto row = static_cast<PetscInt>(rows.first_row + i);
        const auto column = static_cast<PetscInt>(rows.columns[k]);
        check(
            MatSetValuesBlocked(A, 1, &row, 1, &column, &rows.values[k * size * size], ADD_VALUES));
      }
    }
    assemble(A);
    b = vector_of(system.rhs);
    x = keep(get<Vec>(VecDuplicate, b));
  }
  void load(const std::string& problem) { load(gallery::create(problem, rank, ranks)); }

  static void assemble(Mat matrix) {
    check(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
    check(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
  }

  Vec vector_of(const HostArray<double>& values) {
    Vec vector = keep(get<Vec>(VecCreate, PETSC_COMM_WORLD));
    check(VecSetSizes(vector, static_cast<PetscInt>(values.size()), PETSC_DETERMINE));
    check(VecSetBlockSize(vector, system.matrix.block_size));
    check(VecSetType(vector, VECSTANDARD));
    auto* entries = get<PetscScalar*>(VecGetArray, vector);
    std::copy(values.begin(), values.end(), entries);
    check(VecRestoreArray(vector, &entries));
    return vector;
  }

  /// Makes a new KSP for A, whose tolerance is 1e-8 unless the options set another.
  void start(const std::string& options) {
    const std::string all = text("-ksp_rtol 1e-8 -plinthos_backend ",
                                 backend() == Backend::cuda ? "cuda " : "host ", options);
    check(PetscOptionsClear(nullptr));
    check(PetscOptionsInsertString(nullptr, all.c_str()));
    ksp = keep(get<KSP>(KSPCreate, PETSC_COMM_WORLD));
    check(KSPSetOperators(ksp, A, A));
    check(KSPSetFromOptions(ksp));
  }

  KSPConvergedReason solve() const {
    check(KSPSolve(ksp, b, x));
    return get<KSPConvergedReason>(KSPGetConvergedReason, ksp);
  }
  PetscInt iterations() const { return get<PetscInt>(KSPGetIterationNumber, ksp); }
  static double norm(Vec vector) { return get<PetscReal>(VecNorm, vector, NORM_2); }

  /// ‖b − Ax‖ / ‖b‖, by PETSc's own product.
  double residual(decltype(&MatMult) product = MatMult) {
    Vec r = keep(get<Vec>(VecDuplicate, b));
    check(product(A, x, r));
    check(VecAXPY(r, -1, b));
    return norm(r) / norm(b);
  }

  void expect_solved() {
    EXPECT_EQ(solve(), KSP_CONVERGED_RTOL);
    EXPECT_LE(residual(), 1.001e-8);
  }

  /// Whether KSPView's text has these words. Only rank 0 prints.
  testing::AssertionResult view_has(const std::string& words) const {
    char* printed = nullptr;
    std::size_t length = 0;
    std::FILE* stream = open_memstream(&printed, &length);
    auto* viewer = get<PetscViewer>(PetscViewerASCIIOpenWithFILE, PETSC_COMM_WORLD, stream);
    check(KSPView(ksp, viewer));
    check(PetscViewerDestroy(&viewer));
    std::fclose(stream);
    const std::string view(printed, length);
    std::free(printed);
    if (rank > 0 || view.find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << view;
  }

  /// Whether the call raises an error of PETSc whose message has these words.
  template <class Call>
  static testing::AssertionResult fails_with(const std::string& words, const Call& call) {
    std::string said;
    const auto listen = [](MPI_Comm, int, const char*, const char*, PetscErrorCode code,
                           PetscErrorType, const char* message, void* context) {
      *static_cast<std::string*>(context) += message;
      return code;
    };
    check(PetscPushErrorHandler(listen, &said));
    const bool has_failed = call() != PetscErrorCode{};
    check(PetscPopErrorHandler());
    if (has_failed && said.find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it said: " << said;
  }

  const std::string as_ksp = "-ksp_type plinthos ";
  const std::string as_pc = "-ksp_type gmres -ksp_pc_side right -pc_type plinthos ";
  int rank = 0;
  int ranks = 1;
  System system;
  Mat A = nullptr;
  Vec b = nullptr;
  Vec x = nullptr;
  KSP ksp = nullptr;

 private:
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace plinthos::test
