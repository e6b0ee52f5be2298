// The caller's matrix in the back end's memory, and its packed forms for products in double.
#pragma once

#include <optional>

#include "sparse/packed.hpp"

namespace plinthos::PLINTHOS_BACKEND {

class SystemMatrix {
 public:
  /// Collective.
  SystemMatrix(const Exec& exec, const Communicator& comm, const MatrixInput& input,
               StorageOptions formats);
  SystemMatrix(const Exec& exec, Matrix A, StorageOptions formats)
      : exec_(exec), formats_(formats), A_(std::move(A)) {}

  void set_values(const double* values);
  void set_values(Array<double> values);
  /// Collective.
  Matrix transpose() const;
  /// With its entries in the caller's order.
  const Matrix& as_given() const { return A_; }

  /// Collective: these pack it when first asked.
  const PackedMatrix& packed();
  const PackedMatrix& packed_transpose();
  StorageOptions formats() const { return formats_; }

 private:
  struct Form {
    Matrix source;
    PackedMatrix packed;
  };

  template <class Make>
  const PackedMatrix& packed_once(std::optional<Form>& form, const Make& make);

  const Exec& exec_;
  StorageOptions formats_;
  Matrix A_;
  std::optional<Form> plain_;
  std::optional<Form> transposed_;
};

}  // namespace plinthos::PLINTHOS_BACKEND
