// What AMGX adds to Matrix Market: a block size, and arrays after the entries.
#pragma once

#include "io/word_reader.hpp"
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

/// Checks the `count` values of an array after the entries, and returns the wanted ones.
HostArray<double> take_values(WordReader& words, Size count, const RowRange& wanted,
                              const char* what);
/// As that, after the count, which may be missing.
HostArray<double> take_vector(WordReader& words, Size count, const RowRange& wanted,
                              const char* what);

}  // namespace plinthos::io
