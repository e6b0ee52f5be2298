#include "io/binary_file.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "io/input_file.hpp"

namespace plinthos::io {
namespace {

std::unique_ptr<std::istream> open_seekable(const std::string& path) {
  InputFile file(path);
  if (!file.is_compressed()) return std::make_unique<std::ifstream>(path, std::ios::binary);
  auto whole = std::make_unique<std::stringstream>();
  std::vector<char> piece(1 << 16);
  while (const Size count = file.read(piece.data(), static_cast<Size>(piece.size()))) {
    if (!whole->write(piece.data(), count)) throw std::bad_alloc();
  }
  return whole;
}

}  // namespace

BinaryFile::BinaryFile(std::string path, ByteOrder order)
    : path_(std::move(path)), order_(order), stream_(open_seekable(path_)) {
  if (!stream_->seekg(0, std::ios::end)) refuse("cannot open it: ", std::strerror(errno));
  bytes_ = stream_->tellg();
}

Size BinaryFile::end_of(Size start, Size count, Size item_bytes, const char* what) const {
  if (count < 0 || start > bytes_ || count > (bytes_ - start) / item_bytes) {
    refuse("its ", bytes_, " bytes cannot hold ", what, " (", count, " items from byte ", start,
           "); it may be cut off");
  }
  return start + count * item_bytes;
}

void BinaryFile::read_bytes(Size start, char* items, Size count, Size item_bytes) {
  if (!stream_->seekg(start).read(items, count * item_bytes))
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
  start.resize(InputFile(path).read(start.data(), static_cast<Size>(start.size())));
  return start;
}

}  // namespace plinthos::io
