/* A program that knows only PETSc: Poisson's equation on a cube, with x = 1 as its solution.
 *
 *   example_petsc_poisson -dll_append build/lib/libplinthos_petsc.so -ksp_type plinthos -n 100
 *   example_petsc_poisson -dll_append build/lib/libplinthos_petsc.so -ksp_type cg -pc_type plinthos
 */
#include <petscksp.h>

static PetscErrorCode assemble(PetscInt n, Mat* A) {
  const PetscInt strides[] = {1, n, n * n};
  PetscInt first, end;
  PetscFunctionBeginUser;
  PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, n * n * n, n * n * n, 7,
                         NULL, 6, NULL, A));
  PetscCall(MatGetOwnershipRange(*A, &first, &end));
  for (PetscInt row = first; row < end; ++row) {
    PetscCall(MatSetValue(*A, row, row, 6, INSERT_VALUES));
    for (int axis = 0; axis < 3; ++axis) {
      const PetscInt step = strides[axis], place = row / step % n;
      if (place > 0) PetscCall(MatSetValue(*A, row, row - step, -1, INSERT_VALUES));
      if (place < n - 1) PetscCall(MatSetValue(*A, row, row + step, -1, INSERT_VALUES));
    }
  }
  PetscCall(MatAssemblyBegin(*A, MAT_FINAL_ASSEMBLY));
  PetscCall(MatAssemblyEnd(*A, MAT_FINAL_ASSEMBLY));
  PetscFunctionReturn(0);
}

int main(int argc, char** argv) {
  PetscInt n = 20, iterations;
  PetscReal error;
  Mat A;
  Vec x, b;
  KSP ksp;
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  PetscCall(PetscOptionsGetInt(NULL, NULL, "-n", &n, NULL));
  PetscCall(assemble(n, &A));
  PetscCall(MatCreateVecs(A, &x, &b));
  PetscCall(VecSet(x, 1));
  PetscCall(MatMult(A, x, b));

  PetscCall(KSPCreate(PETSC_COMM_WORLD, &ksp));
  PetscCall(KSPSetOperators(ksp, A, A));
  PetscCall(KSPSetTolerances(ksp, 1e-8, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT));
  PetscCall(KSPSetFromOptions(ksp));
  const double start = MPI_Wtime();
  PetscCall(KSPSolve(ksp, b, x));
  const double seconds = MPI_Wtime() - start;

  PetscCall(KSPGetIterationNumber(ksp, &iterations));
  PetscCall(VecShift(x, -1));
  PetscCall(VecNorm(x, NORM_INFINITY, &error));
  PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%d iterations, %.3f s, largest error %.1e\n",
                        (int)iterations, seconds, (double)error));
  PetscCall(KSPDestroy(&ksp));
  PetscCall(MatDestroy(&A));
  PetscCall(VecDestroy(&x));
  PetscCall(VecDestroy(&b));
  PetscCall(PetscFinalize());
  return error < 1e-5 ? 0 : 1;
}
