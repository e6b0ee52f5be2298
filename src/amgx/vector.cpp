#include "amgx/vector.hpp"

namespace plinthos::amgx {
namespace {

void check_shape(int rows, int block_size) {
  check_block(block_size, block_size);
  if (rows < 0) throw InputError(text("the vector has ", rows, " rows"));
}

}  // namespace

void Vector::set_zero(int rows, int block_size) {
  check_shape(rows, block_size);
  values_ = {};
  resize(rows, block_size);
}

void Vector::resize(int rows, int block_size) {
  check_shape(rows, block_size);
  if (Size{rows} * block_size != size()) values_ = {memory_, Size{rows} * block_size};
  block_size_ = block_size;
}

void Vector::assign(int rows, int block_size, const double* values) {
  resize(rows, block_size);
  if (rows > 0) values_.read_from(values);
}

void Vector::upload(int rows, int block_size, const void* values) {
  if (rows > 0) given(values, "the vector's data");
  resize(rows, block_size);
  if (!mode_.has_float_vectors) return assign(rows, block_size, static_cast<const double*>(values));
  assign(rows, block_size, reals_to_host(values, size(), true).data());
}

void Vector::download(void* values) const {
  if (size() == 0) return;
  given(values, "the place for the vector");
  if (!mode_.has_float_vectors) return values_.write_to(values);
  const HostArray<double> doubles = on_host();
  const HostArray<float> floats(doubles.begin(), doubles.end());
  memory_->copy(values, floats.data(), size() * Size{sizeof(float)});
}

}  // namespace plinthos::amgx
