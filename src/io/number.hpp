// Between words and numbers, in any locale. The readers are inline: returning an optional from
// another unit stalls the processor for longer than a short number takes to read.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace plinthos::io {
namespace detail {

template <class Number>
bool parse(std::string_view word, Number& value) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  return error == std::errc{} && stop == end;
}

/// Fortran's exponents, and values beyond a double's range.
bool parse_unusual(std::string_view word, double& value);

}  // namespace detail

/// The whole of `word` as a decimal integer, if it is one and fits.
inline std::optional<std::int64_t> to_integer(std::string_view word) {
  std::int64_t value = 0;
  if (detail::parse(word, value)) return value;
  return std::nullopt;
}

/// The whole of `word` as C or Fortran print a real (1.5e-3, +.5, 1.5D-3, 1.5-103). What is too
/// large for a double becomes infinite, and what is too small becomes zero.
inline std::optional<double> to_real(std::string_view word) {
  double value = 0;
  if (detail::parse(word, value) || detail::parse_unusual(word, value)) return value;
  return std::nullopt;
}

/// The shortest spelling that reads back to the same bits.
std::string to_word(double value);

}  // namespace plinthos::io
