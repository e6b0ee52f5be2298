#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "exec/error.hpp"
#include "io/input_file.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::io {

/// Reads a text file or a pipe line by line, in constant memory, and knows where it is.
class LineReader {
 public:
  static constexpr Size longest_line = 1 << 20;

  explicit LineReader(std::string path);

  /// The next line that is not blank, without its indent or a byte-order mark. It is valid until
  /// the next call.
  std::optional<std::string_view> next();
  std::optional<std::string_view> next_with_indent();
  /// Some of the bytes that come next; the first tell the format. They last until a line is read.
  std::string_view head() const { return unread_.substr(0, head_bytes); }

  const std::string& path() const { return file_.path(); }
  /// An upper bound on the bytes of the text, unless it comes from a pipe.
  std::optional<Size> most_bytes() const { return file_.most_bytes(); }

  /// Throws an InputError that names the file and the last line read.
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... cause) const {
    refuse_at(line_, text(cause...));
  }
  [[noreturn]] void refuse_at(Size line, const std::string& cause) const;
  Size line() const { return line_; }

 private:
  static constexpr Size head_bytes = 4096;
  static constexpr Size bytes_in_a_read = 1 << 16;

  /// Appends to the unread bytes. Returns false at the end of the file.
  bool read_more();
  /// Refuses a file that is not text in lines.
  std::string_view first_line(std::string_view content) const;

  InputFile file_;
  HostArray<char> buffer_;
  std::string_view unread_;  ///< in the buffer
  Size line_ = 0;
};

}  // namespace plinthos::io
