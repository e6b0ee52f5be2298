#include "io/fortran_fields.hpp"

#include <algorithm>
#include <regex>

#include "io/number.hpp"
#include "io/words.hpp"

namespace plinthos::io {

FortranFields::FortranFields(LineReader& lines, const std::string& format, Size count,
                             const char* what)
    : lines_(lines), unread_(count), what_(what) {
  // A scale factor, the repeat count, blanks before each field, the letter, and the width.
  static const std::regex usual(
      R"(\((?:-?\d+p,?)?(\d{0,3})\(?(?:\d+p,?)?(?:(\d{1,2})x,)?[iedfg][sn]?(\d{1,3})[.\de]*\)+)");
  // Fortran prints the F fields after kP times 10^k, and few other readers know that.
  static const std::regex scaled(R"([1-9]p.*f)");
  if (std::regex_search(format, scaled))
    lines.refuse("the format ", excerpt(format), " scales its values; write them with E");
  std::smatch parts;
  if (!std::regex_match(format, parts, usual)) return;
  on_a_line_ = to_integer(parts.str(1)).value_or(1);
  width_ = to_integer(parts.str(2)).value_or(0) + to_integer(parts.str(3)).value_or(0);
}

void FortranFields::read_line() {
  const std::optional<std::string_view> line = lines_.next_with_indent();
  if (!line) lines_.refuse("the file lacks ", unread_, " of ", what_, "; it is cut off");
  line_ = line->substr(0, line->find_last_not_of(" \t\r") + 1);
  for (std::size_t k = 1; k < line_.size(); ++k) {  // old compilers print 1.5E+01 as 1.5E 01
    if (line_[k] == ' ' && (line_[k - 1] == 'E' || line_[k - 1] == 'D')) line_[k] = '+';
  }
  const std::size_t expected = std::min<std::size_t>(on_a_line_, unread_);
  split_at_blanks(line_);
  if (fields_.size() != expected && !split_by_format(expected)) split_at_blanks(line_);
  if (static_cast<Size>(fields_.size()) > unread_)
    lines_.refuse("this line has more of ", what_, " than the header promises");
  unread_ -= static_cast<Size>(fields_.size());
  taken_ = 0;
}

/// Like Fortran, it ignores what follows a line's last field, such as a card's number.
bool FortranFields::split_by_format(std::size_t expected) {
  if (expected == 0 || width_ == 0) return false;
  const std::string_view line = std::string_view(line_).substr(0, expected * width_);
  if (line.size() % width_ != 0) return false;
  fields_.clear();
  for (std::size_t start = 0; start < line.size(); start += width_) {
    std::string_view field = line.substr(start, width_);
    skip_blanks(field);
    if (!to_real(field)) return false;
    fields_.push_back(field);
  }
  return true;
}

void FortranFields::split_at_blanks(std::string_view line) {
  fields_.clear();
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line))
    fields_.push_back(word);
}

}  // namespace plinthos::io
