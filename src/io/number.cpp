#include "io/number.hpp"

#include <array>

namespace plinthos::io {
namespace {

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

bool detail::parse_unusual(std::string_view word, double& value) {
  const std::string respelt = with_c_exponent(word);
  if (parse(respelt, value)) return true;
  long double wide = 0;
  const bool is_number = parse(respelt, wide);
  value = static_cast<double>(wide);
  return is_number;
}

std::string to_word(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

}  // namespace plinthos::io
