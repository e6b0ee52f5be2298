// A program's vector.
#pragma once

#include "amgx/resources.hpp"

namespace plinthos::amgx {

/// This rank's rows of a vector, as doubles in the back end's memory.
class Vector : public Resident {
 public:
  static constexpr const char* kind = "vector";
  using Resident::Resident;

  int rows() const { return static_cast<int>(size() / block_size_); }
  int block_size() const { return block_size_; }
  Size size() const { return values_.size(); }
  double* data() const { return values_.data(); }
  HostArray<double> on_host() const { return to_host(data(), size()); }

  void set_zero(int rows, int block_size);
  /// Keeps the values if the size is right, and else sets them to zero.
  void resize(int rows, int block_size);
  void assign(int rows, int block_size, const double* values);
  /// In the mode's type, from and to any kind of memory.
  void upload(int rows, int block_size, const void* values);
  void download(void* values) const;

 private:
  int block_size_ = 1;
  Buffer<double> values_;
};

}  // namespace plinthos::amgx
