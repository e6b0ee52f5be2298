#pragma once

#include <algorithm>
#include <istream>
#include <memory>
#include <string>

#include "exec/error.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::io {

enum class ByteOrder { little = __ORDER_LITTLE_ENDIAN__, big = __ORDER_BIG_ENDIAN__ };

/// Reads arrays from anywhere in a regular file. One that gzip has compressed is held in memory.
class BinaryFile {
 public:
  BinaryFile(std::string path, ByteOrder order);

  Size bytes() const { return bytes_; }

  /// Where `count` items from `start` on end. Refuses, as `what`, items that the file cannot hold.
  Size end_of(Size start, Size count, Size item_bytes, const char* what) const;

  /// Items [wanted.begin, wanted.end) of the array that starts at this byte.
  template <class T>
  HostArray<T> read(Size start, const RowRange& wanted, const char* what) {
    end_of(start, wanted.end, sizeof(T), what);
    HostArray<T> items(wanted.size());
    read_bytes(start + wanted.begin * Size{sizeof(T)}, reinterpret_cast<char*>(items.data()),
               wanted.size(), sizeof(T));
    return items;
  }

  /// Throws an InputError that names the file.
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... cause) const {
    throw InputError(text(path_, ": ", cause...));
  }

  /// Refuses a matrix with a column outside its rows.
  void check_columns(const HostMatrix& matrix) const;

 private:
  void read_bytes(Size start, char* items, Size count, Size item_bytes);

  std::string path_;
  ByteOrder order_;
  std::unique_ptr<std::istream> stream_;
  Size bytes_ = 0;
};

/// The first bytes of a regular file, and none of a pipe, which can be read only once.
std::string first_bytes(const std::string& path);

}  // namespace plinthos::io
