#pragma once

#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "exec/error.hpp"
#include "exec/types.hpp"

namespace plinthos::io {

/// Reads a text file or a pipe line by line, in constant memory, and knows where it is.
class LineReader {
 public:
  static constexpr Size longest_line = 1 << 20;

  explicit LineReader(std::string path);

  /// The next line that is not blank, without its indent or a byte-order mark. It is valid until
  /// the next call.
  std::optional<std::string_view> next();
  /// The size of the file, unless it is a pipe.
  std::optional<Size> bytes() const;

  /// Throws an InputError that names the file and the last line read.
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... cause) const {
    refuse_at(line_, text(cause...));
  }
  [[noreturn]] void refuse_at(Size line, const std::string& cause) const;
  Size line() const { return line_; }

 private:
  /// Refuses a file that is not text in lines.
  std::string_view first_line(std::string_view content) const;

  std::string path_;
  std::ifstream stream_;
  std::unique_ptr<char[]> buffer_;
  Size line_ = 0;
};

}  // namespace plinthos::io
