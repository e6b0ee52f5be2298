// What AMGX adds to Matrix Market: a block size, and arrays after the entries.
#pragma once

#include "io/line_reader.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::io {

struct AmgxExtension {
  int block_size = 1;
  int first_index = 1;
  bool has_diagonal = false;
  bool has_rhs = false;
  bool has_guess = false;

  /// Takes in a comment of the header, if it starts with %%AMGX or %%NVAMG.
  void read_comment(std::string_view line, const LineReader& place);

 private:
  bool has_block_size_ = false;
};

/// The arrays after the entries. Values may share a line.
class Appendix {
 public:
  explicit Appendix(LineReader& lines) : lines_(lines) {}

  /// Checks `count` values, and returns the wanted ones.
  HostArray<double> take_values(Size count, const RowRange& wanted, const char* what);
  /// As that, after a line with the count, which may be missing.
  HostArray<double> take_vector(Size count, const RowRange& wanted, const char* what);
  bool is_at_end();

 private:
  LineReader& lines_;
  std::string_view rest_;  ///< of the current line
};

}  // namespace plinthos::io
