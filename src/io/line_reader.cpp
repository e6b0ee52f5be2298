#include "io/line_reader.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "io/words.hpp"

namespace plinthos::io {

LineReader::LineReader(std::string path)
    : file_(std::move(path)), buffer_(longest_line + bytes_in_a_read) {
  read_more();
}

bool LineReader::read_more() {
  const std::size_t kept = unread_.size();
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  unread_ = {buffer_.data(), kept + file_.read(buffer_.data() + kept, bytes_in_a_read)};
  return unread_.size() > kept;
}

std::optional<std::string_view> LineReader::next_with_indent() {
  while (true) {
    std::size_t length = unread_.find('\n');
    while (length == std::string_view::npos && unread_.size() <= longest_line && read_more())
      length = unread_.find('\n');
    if (unread_.empty()) return std::nullopt;
    std::string_view content = unread_.substr(0, length);
    unread_.remove_prefix(std::min(content.size() + 1, unread_.size()));
    ++line_;
    if (content.size() > longest_line) refuse("the line is longer than ", longest_line, " bytes");
    if (line_ == 1) content = first_line(content);
    std::string_view words = content;
    skip_blanks(words);
    if (!words.empty()) return content;
  }
}

std::optional<std::string_view> LineReader::next() {
  std::optional<std::string_view> content = next_with_indent();
  if (content) skip_blanks(*content);
  return content;
}

std::string_view LineReader::first_line(std::string_view content) const {
  if (content.find('\0') != std::string_view::npos)
    refuse("it holds a zero byte; the file must be ASCII or UTF-8");
  if (content.find('\r') < content.find_last_not_of(" \t\r") + 1)
    refuse("lines end in CR alone; save the file with LF or CRLF");
  return without_byte_order_mark(content);
}

void LineReader::refuse_at(Size line, const std::string& cause) const {
  throw InputError(text(path(), ", line ", std::max<Size>(line, 1), ": ", cause));
}

}  // namespace plinthos::io
