#include "io/amgx_extension.hpp"

#include <cmath>

#include "io/number.hpp"
#include "io/words.hpp"
#include "solver/option_row.hpp"

namespace plinthos::io {

void AmgxExtension::read_comment(std::string_view line, const LineReader& place) {
  const std::string lower = lower_case(std::string(line));
  line = lower;
  if (const std::string_view tag = take_word(line); tag != "%%amgx" && tag != "%%nvamg") return;
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
    if (const std::optional<std::int64_t> size = to_integer(word)) {
      if (*size < 1 || *size > largest_block_size || (has_block_size_ && *size != block_size))
        place.refuse("the blocks must be square, of size 1 to ", largest_block_size);
      block_size = static_cast<int>(*size);
      has_block_size_ = true;
    } else if (word == "diagonal") {
      has_diagonal = true;
    } else if (word == "rhs") {
      has_rhs = true;
    } else if (word == "solution") {
      has_guess = true;
    } else if (word == "base0") {
      first_index = 0;
    } else if (word != "sorted") {
      place.refuse("expected a block size, diagonal, rhs, solution, sorted or base0, found ",
                   excerpt(word));
    }
  }
}

HostArray<double> take_values(WordReader& words, Size count, const RowRange& wanted,
                              const char* what) {
  HostArray<double> values;
  for (Size k = 0; k < count; ++k) {
    const std::string_view word = words.next();
    if (word.empty()) {
      words.lines().refuse("the file ends after ", k, " of the ", count, " values of ", what,
                           "; it is cut off");
    }
    const double value = to_real(word).value_or(NAN);
    if (!std::isfinite(value))
      words.lines().refuse("expected a finite value of ", what, ", found ", excerpt(word));
    if (wanted.contains(k)) values.push_back(value);
  }
  return values;
}

HostArray<double> take_vector(WordReader& words, Size count, const RowRange& wanted,
                              const char* what) {
  if (to_integer(words.peek()) == count) words.next();
  return take_values(words, count, wanted, what);
}

}  // namespace plinthos::io
