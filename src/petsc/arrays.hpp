// The arrays of PETSc's vectors and sequential AIJ matrices, without a copy.
#pragma once

#include <vector>

#include "petsc/calls.hpp"
#include "sparse/input.hpp"

namespace plinthos::petsc {

/// A Vec's values, for as long as this lives. They stay on the GPU for Backend::cuda, if they are
/// there. With a const `Value` they are only read.
template <class Value>
class VecArray {
 public:
  VecArray(Vec vector, Backend backend);
  ~VecArray();
  VecArray(const VecArray&) = delete;
  VecArray& operator=(const VecArray&) = delete;

  Value* data() const { return data_; }

 private:
  Vec vector_;
  bool is_on_gpu_;
  Value* data_ = nullptr;
};

/// The matrix's own arrays, on the same terms. They last until its pattern changes.
MatrixInput arrays_of(Mat sequential_aij, Backend backend);

/// This rank's indices of the set.
std::vector<GlobalIndex> indices_of(IS set);

}  // namespace plinthos::petsc
