#include "io/binary_file.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

namespace plinthos::io {

BinaryFile::BinaryFile(std::string path, ByteOrder order)
    : path_(std::move(path)),
      order_(order),
      stream_(path_, std::ios::binary | std::ios::ate),
      bytes_(stream_.tellg()) {
  if (!stream_) refuse("cannot open it: ", std::strerror(errno));
}

Size BinaryFile::end_of(Size start, Size count, Size item_bytes, const char* what) const {
  if (count < 0 || start > bytes_ || count > (bytes_ - start) / item_bytes) {
    refuse("its ", bytes_, " bytes cannot hold ", what, " (", count, " items from byte ", start,
           "); it may be cut off");
  }
  return start + count * item_bytes;
}

void BinaryFile::read_bytes(Size start, char* items, Size count, Size item_bytes) {
  if (!stream_.seekg(start).read(items, count * item_bytes))
    refuse("cannot read it: ", std::strerror(errno));
  if (order_ == ByteOrder{__BYTE_ORDER__}) return;
  for (Size k = 0; k < count; ++k)
    std::reverse(items + k * item_bytes, items + (k + 1) * item_bytes);
}

void BinaryFile::check_columns(const HostMatrix& matrix) const {
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (Index entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      const GlobalIndex column = matrix.columns[entry];
      if (0 <= column && column < matrix.global_rows) continue;
      refuse("row ", matrix.first_row + row, " has column ", column, ", out of the range 0 to ",
             matrix.global_rows - 1);
    }
  }
}

std::string first_bytes(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return "";
  std::string start(16, '\0');
  std::ifstream file(path, std::ios::binary);
  start.resize(file.read(start.data(), static_cast<std::streamsize>(start.size())).gcount());
  return start;
}

}  // namespace plinthos::io
