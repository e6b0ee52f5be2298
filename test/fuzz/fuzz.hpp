// What the fuzz targets share. Any exception but an InputError ends the run as a finding.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "exec/error.hpp"
#include "io/system_files.hpp"

namespace plinthos::fuzz {

/// Each target defines this.
void take(std::string_view input);

inline void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// The path of a file in memory that holds these bytes, until the next call.
inline const std::string& as_file(std::string_view bytes) {
  static const int file = memfd_create("input", 0);
  static const std::string path = text("/proc/self/fd/", file);
  const auto size = static_cast<ssize_t>(bytes.size());
  require(ftruncate(file, size) == 0 && pwrite(file, bytes.data(), size, 0) == size, "saving");
  return path;
}

/// What `read` returns, or nothing if it refuses its input with a message that holds `name`.
template <class Read>
auto unless_refused(const std::string& name, const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError& error) {
    require(std::strstr(error.what(), name.c_str()) != nullptr, "a refusal names its input");
    return std::nullopt;
  }
}

inline void check_matrix(const HostMatrix& A) {
  const auto blocks = static_cast<Size>(A.columns.size());
  require(A.offsets[0] == 0 && A.offsets.back() == blocks &&
              std::is_sorted(A.offsets.begin(), A.offsets.end()),
          "the offsets rise from 0 to the number of blocks");
  require(static_cast<Size>(A.values.size()) == blocks * A.block_size * A.block_size,
          "every block has its values");
  for (const GlobalIndex column : A.columns)
    require(0 <= column && column < A.global_rows, "the columns lie in the matrix");
}

inline io::StoredSystem read_any(const std::string& path, const io::Reading& reading) {
  return io::read_system({path, "", "", ""}, reading.node_size, reading.rank, reading.ranks);
}

/// read(path, reading) must refuse the file, or give a sound matrix whose last rows are those that
/// the second of two ranks reads.
template <class Read>
void check_reader(const std::string& path, const Read& read) {
  const auto whole = unless_refused(path, [&] { return read(path, io::Reading{}); });
  if (!whole) return;
  const io::StoredSystem part = read(path, io::Reading{1, 1, 2});
  check_matrix(whole->matrix);
  check_matrix(part.matrix);
  const auto ends_with = [](const auto& all, const auto& last) {
    const std::size_t bytes = last.size() * sizeof last[0];
    return last.empty() || (last.size() <= all.size() &&
                            std::memcmp(&all[all.size() - last.size()], last.data(), bytes) == 0);
  };
  require(ends_with(whole->matrix.columns, part.matrix.columns) &&
              ends_with(whole->matrix.values, part.matrix.values) &&
              (whole->rhs_columns > 1 ||
               (ends_with(whole->rhs, part.rhs) && ends_with(whole->guess, part.guess))),
          "a rank reads its part of the whole");
}

}  // namespace plinthos::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  plinthos::fuzz::take({reinterpret_cast<const char*>(data), size});
  return 0;
}
