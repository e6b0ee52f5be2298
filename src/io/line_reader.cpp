#include "io/line_reader.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "io/words.hpp"

namespace plinthos::io {

LineReader::LineReader(std::string path)
    : path_(std::move(path)),
      stream_(path_, std::ios::binary),
      buffer_(new char[longest_line + 1]) {
  if (!stream_) throw InputError(text("cannot open ", path_, ": ", std::strerror(errno)));
}

std::optional<std::string_view> LineReader::next() {
  while (stream_.getline(buffer_.get(), longest_line + 1)) {
    std::string_view content(buffer_.get(), stream_.gcount() - (stream_.eof() ? 0 : 1));
    if (++line_ == 1) content = first_line(content);
    skip_blanks(content);
    if (!content.empty()) return content;
  }
  if (stream_.bad()) throw InputError(text("cannot read ", path_, ": ", std::strerror(errno)));
  if (!stream_.eof())
    refuse_at(line_ + 1, text("the line is longer than ", longest_line, " bytes"));
  return std::nullopt;
}

std::string_view LineReader::first_line(std::string_view content) const {
  if (content.find('\0') != std::string_view::npos)
    refuse("it holds a zero byte; the file must be uncompressed ASCII or UTF-8");
  if (content.find('\r') < content.find_last_not_of(" \t\r") + 1)
    refuse("lines end in CR alone; save the file with LF or CRLF");
  return without_byte_order_mark(content);
}

std::optional<Size> LineReader::bytes() const {
  std::error_code error;
  const auto size = static_cast<Size>(std::filesystem::file_size(path_, error));
  return error ? std::nullopt : std::optional(size);
}

void LineReader::refuse_at(Size line, const std::string& cause) const {
  throw InputError(text(path_, ", line ", std::max<Size>(line, 1), ": ", cause));
}

}  // namespace plinthos::io
