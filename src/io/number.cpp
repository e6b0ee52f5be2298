#include "io/number.hpp"

#include <charconv>
#include <string>

namespace plinthos::io {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view word) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  Number value{};
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

/// Fortran marks a double's exponent with D, and leaves the letter out before three digits.
std::string with_c_exponent(std::string_view word) {
  std::string copy(word);
  const std::size_t mark = copy.find_first_of("eEdD+-", 1);
  if (mark == std::string::npos) return copy;
  if (copy[mark] != '+' && copy[mark] != '-') {
    copy[mark] = 'e';
  } else if (copy.size() - mark == 4 && copy.find('.') < mark) {
    copy.insert(mark, 1, 'e');
  }
  return copy;
}

}  // namespace

std::optional<std::int64_t> to_integer(std::string_view word) {
  return parse<std::int64_t>(word);
}

std::optional<double> to_real(std::string_view word) {
  if (const auto value = parse<double>(word)) return value;
  const std::string respelt = with_c_exponent(word);
  if (const auto value = parse<double>(respelt)) return value;
  if (const auto wide = parse<long double>(respelt)) return static_cast<double>(*wide);
  return std::nullopt;
}

}  // namespace plinthos::io
