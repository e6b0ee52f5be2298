#include "petsc/arrays.hpp"

#include <petscdevice.h>

#include <string>

namespace plinthos::petsc {
namespace {

/// Kokkos's types may lie in either memory, and the session takes both.
bool may_stay_on_gpu(PetscObject data, Backend backend) {
  const std::string type = get<const char*>(PetscObjectGetType, data);
  const auto has = [&](const char* word) { return type.find(word) != std::string::npos; };
  return backend == Backend::cuda && (has("cuda") || has("cusparse") || has("kokkos"));
}

/// The session works on a stream of its own, which does not wait for PETSc's.
void wait_for_petsc(PetscMemType memory) {
  if (PetscMemTypeHost(memory)) return;
  PetscDeviceContext context = nullptr;
  check(PetscDeviceContextGetCurrentContext(&context));
  check(PetscDeviceContextSynchronize(context));
}

}  // namespace

template <class Value>
VecArray<Value>::VecArray(Vec vector, Backend backend)
    : vector_(vector), is_on_gpu_(may_stay_on_gpu(object(vector), backend)) {
  PetscMemType memory = PETSC_MEMTYPE_HOST;
  if constexpr (std::is_const_v<Value>) {
    check(is_on_gpu_ ? VecGetArrayReadAndMemType(vector, &data_, &memory)
                     : VecGetArrayRead(vector, &data_));
  } else {
    check(is_on_gpu_ ? VecGetArrayAndMemType(vector, &data_, &memory)
                     : VecGetArray(vector, &data_));
  }
  wait_for_petsc(memory);
}

template <class Value>
VecArray<Value>::~VecArray() {
  if constexpr (std::is_const_v<Value>) {
    static_cast<void>(is_on_gpu_ ? VecRestoreArrayReadAndMemType(vector_, &data_)
                                 : VecRestoreArrayRead(vector_, &data_));
  } else {
    static_cast<void>(is_on_gpu_ ? VecRestoreArrayAndMemType(vector_, &data_)
                                 : VecRestoreArray(vector_, &data_));
  }
}

template class VecArray<double>;
template class VecArray<const double>;

MatrixInput arrays_of(Mat sequential_aij, Backend backend) {
  PetscInt rows = 0;
  const PetscInt* offsets = nullptr;
  const PetscInt* columns = nullptr;
  check(MatGetLocalSize(sequential_aij, &rows, nullptr));
  MatrixInput input;
  input.rows = static_cast<Index>(rows);
  if (may_stay_on_gpu(object(sequential_aij), backend)) {
    PetscScalar* values = nullptr;
    wait_for_petsc(
        get<PetscMemType>(MatSeqAIJGetCSRAndMemType, sequential_aij, &offsets, &columns, &values));
    input.offsets = offsets;
    input.columns = columns;
    input.values = values;
    return input;
  }
  // Counted from 0, and neither made symmetric nor compressed, these are the matrix's own.
  get<PetscBool>(MatGetRowIJ, sequential_aij, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets,
                 &columns);
  const auto* values = get<const PetscScalar*>(MatSeqAIJGetArrayRead, sequential_aij);
  input.offsets = offsets;
  input.columns = columns;
  input.values = values;
  check(MatSeqAIJRestoreArrayRead(sequential_aij, &values));
  get<PetscBool>(MatRestoreRowIJ, sequential_aij, 0, PETSC_FALSE, PETSC_FALSE, &rows, &offsets,
                 &columns);
  return input;
}

std::vector<GlobalIndex> indices_of(IS set) {
  const auto* indices = get<const PetscInt*>(ISGetIndices, set);
  std::vector<GlobalIndex> copy(indices, indices + get<PetscInt>(ISGetLocalSize, set));
  check(ISRestoreIndices(set, &indices));
  return copy;
}

}  // namespace plinthos::petsc
