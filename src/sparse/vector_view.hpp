// Vectors whose entries are floats or doubles, as a cycle's are. The choice is made at run time, so
// that only kernels are templates.
#pragma once

#include <cstddef>

#include "exec/array.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Borrowed entries in the back end's memory, or none.
struct ConstVector {
  ConstVector(std::nullptr_t = nullptr) {}
  ConstVector(const float* entries) : data(entries), is_double(false) {}
  ConstVector(const double* entries) : data(entries) {}

  /// V must be the entries' type.
  template <class V>
  const V* as() const {
    return static_cast<const V*>(data);
  }

  const void* data = nullptr;
  bool is_double = true;
};

/// The same, to be written.
struct Vector : ConstVector {
  Vector(std::nullptr_t = nullptr) {}
  Vector(float* entries) : ConstVector(entries) {}
  Vector(double* entries) : ConstVector(entries) {}

  template <class V>
  V* as() const {
    return const_cast<V*>(ConstVector::as<V>());
  }
};

constexpr Size entry_bytes(bool is_double) {
  return is_double ? sizeof(double) : sizeof(float);
}

/// Owns such entries, which start uninitialised.
class WorkVector {
 public:
  WorkVector() = default;
  WorkVector(const Exec& exec, Size size, bool is_double)
      : bytes_(exec, size * entry_bytes(is_double)), is_double_(is_double) {}

  Size size() const { return bytes_.size() / entry_bytes(is_double_); }

  Vector view() {
    return is_double_ ? Vector(reinterpret_cast<double*>(bytes_.data()))
                      : Vector(reinterpret_cast<float*>(bytes_.data()));
  }

 private:
  Array<char> bytes_;
  bool is_double_ = true;
};

/// Calls work(V{}) with the type of the vector's entries.
template <class Work>
void with_entry_type(ConstVector vector, const Work& work) {
  if (vector.is_double) return work(double{});
  work(float{});
}

}  // namespace plinthos::PLINTHOS_BACKEND
