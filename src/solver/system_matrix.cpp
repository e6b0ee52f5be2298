#include "solver/system_matrix.hpp"

#include "sparse/import.hpp"
#include "sparse/regroup.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {

SystemMatrix::SystemMatrix(const Exec& exec, const Communicator& comm, const MatrixInput& input,
                           StorageOptions formats)
    : exec_(exec), formats_(formats), A_(import_matrix(exec, comm, input)) {}

void SystemMatrix::set_values(const double* values) {
  set_values(Array<double>());  // which makes room
  A_.values = import_values(exec_, A_, values);
}

void SystemMatrix::set_values(Array<double> values) {
  plain_.reset();
  transposed_.reset();
  A_.values = std::move(values);
}

Matrix SystemMatrix::transpose() const {
  return PLINTHOS_BACKEND::transpose(exec_, A_);
}

template <class Make>
const PackedMatrix& SystemMatrix::packed_once(std::optional<Form>& form, const Make& make) {
  if (form) return form->packed;
  const Phase phase(exec_, "packing");
  Form made{make(), {}};
  StorageOptions formats = formats_;
  // An operator is applied often enough to repay any copy.
  if (is_gpu && formats.owned == StorageFormat::automatic) formats.owned = StorageFormat::hybrid;
  made.packed = pack(exec_, made.source, Storage::fp64, {}, formats);
  A_.comm().checkpoint();  // so that all ranks have it, or none
  return form.emplace(std::move(made)).packed;
}

const PackedMatrix& SystemMatrix::packed() {
  return packed_once(plain_, [&] {
    // Packing splits each row at its first ghost, so with ghosts the rows must be sorted.
    return A_.halo->is_shared() ? regroup(exec_, A_, 1) : A_.borrow();
  });
}

const PackedMatrix& SystemMatrix::packed_transpose() {
  return packed_once(transposed_, [&] { return transpose(); });
}

}  // namespace plinthos::PLINTHOS_BACKEND
