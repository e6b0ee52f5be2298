// Numbers that Fortran has written under a format such as (16I5) or (1P,4D20.12).
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/line_reader.hpp"

namespace plinthos::io {

/// An array's numbers, one after another. Fortran's fields may touch, so that only the format parts
/// them. Other writers put blanks between numbers, and often do not keep to the format that they
/// name. Each line is read in the way that fits it.
class FortranFields {
 public:
  /// The array starts on the next line, and `what` names it.
  FortranFields(LineReader& lines, const std::string& format, Size count, const char* what);

  /// It is valid until the next call.
  std::string_view next() {
    if (taken_ == fields_.size()) read_line();
    return fields_[taken_++];
  }

 private:
  void read_line();
  bool split_by_format(std::size_t expected);
  void split_at_blanks(std::string_view line);

  LineReader& lines_;
  Size unread_;
  const char* what_;
  std::size_t on_a_line_ = 0;  ///< 0 if the format is of no known kind
  std::size_t width_ = 0;
  std::string line_;
  std::vector<std::string_view> fields_;
  std::size_t taken_ = 0;
};

}  // namespace plinthos::io
