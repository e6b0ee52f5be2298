// Arrays in the back end's memory.
#pragma once

#include <utility>
#include <vector>

#include "exec/exec.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// Owns its memory, which starts uninitialised, unless it was borrowed.
template <class T>
class Array {
 public:
  Array() = default;
  Array(const Exec& exec, Size size)
      : owner_(&exec), data_(static_cast<T*>(exec.allocate(size * item_bytes))), size_(size) {}
  Array(Array&& other) noexcept { swap(other); }
  Array& operator=(Array&& other) noexcept {
    Array(std::move(other)).swap(*this);
    return *this;
  }
  ~Array() {
    if (owner_ != nullptr) owner_->release(data_, bytes());
  }

  /// Another's memory, which must outlive the array and which nobody writes through it.
  static Array borrow(const T* data, Size size) {
    Array array;
    array.data_ = const_cast<T*>(data);
    array.size_ = size;
    return array;
  }
  Array borrow() const { return borrow(data_, size_); }

  T* data() { return data_; }
  const T* data() const { return data_; }
  Size size() const { return size_; }
  Size bytes() const { return size_ * item_bytes; }
  bool empty() const { return size_ == 0; }

  void swap(Array& other) noexcept {
    std::swap(owner_, other.owner_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

 private:
  static constexpr Size item_bytes = sizeof(T);
  const Exec* owner_ = nullptr;
  T* data_ = nullptr;
  Size size_ = 0;
};

template <class T>
void set_zero(const Exec& exec, T* items, Size count) {
  exec.queue_fill(items, 0, count * Size{sizeof(T)});
}

template <class T>
void copy_items(const Exec& exec, T* to, const T* from, Size count) {
  exec.queue_copy(to, from, count * Size{sizeof(T)});
}

template <class T>
Array<T> zeros(const Exec& exec, Size size) {
  Array<T> array(exec, size);
  set_zero(exec, array.data(), size);
  return array;
}

/// A copy of items in any kind of memory.
template <class T>
Array<T> upload(const Exec& exec, const T* items, Size count) {
  Array<T> array(exec, count);
  exec.copy(array.data(), items, array.bytes());
  return array;
}

template <class T>
Array<T> upload(const Exec& exec, const std::vector<T>& items) {
  return upload(exec, items.data(), static_cast<Size>(items.size()));
}

/// The caller's items, borrowed if kernels can read them where they are, and else copied.
template <class T>
Array<T> reach(const Exec& exec, const T* items, Size count) {
  return exec.holds(items) ? Array<T>::borrow(items, count) : upload(exec, items, count);
}

template <class T>
std::vector<T> download(const Exec& exec, const T* items, Size count) {
  std::vector<T> copy(count);
  exec.copy(copy.data(), items, count * Size{sizeof(T)});
  return copy;
}

template <class T>
std::vector<T> download(const Exec& exec, const Array<T>& array) {
  return download(exec, array.data(), array.size());
}

template <class T>
T fetch(const Exec& exec, const T* item) {
  T copy{};
  exec.copy(&copy, item, sizeof(T));
  return copy;
}

}  // namespace plinthos::PLINTHOS_BACKEND
