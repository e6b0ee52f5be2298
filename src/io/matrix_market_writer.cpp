#include "io/matrix_market_writer.hpp"

#include "exec/error.hpp"
#include "io/number.hpp"

namespace plinthos::io {

void write_array_header(OutputFile& file, GlobalIndex rows, int columns) {
  file.write(text("%%MatrixMarket matrix array real general\n", rows, ' ', columns, '\n'));
}

void write_values(OutputFile& file, const HostArray<double>& values) {
  for (const double value : values) file.write(to_word(value) + '\n');
}

// Each block is complete, contiguous and row-major.
void write_matrix_market(OutputFile& file, const StoredSystem& system) {
  const HostMatrix& A = system.matrix;
  const Size size = A.block_size;
  file.write(text("%%MatrixMarket matrix coordinate real general\n%%AMGX ", size, ' ', size,
                  " sorted", system.rhs.empty() ? "" : " rhs",
                  system.guess.empty() ? "" : " solution", '\n', A.unknowns(), ' ', A.unknowns(),
                  ' ', A.values.size(), '\n'));
  for (Index row = 0; row < A.rows(); ++row) {
    std::string lines;
    for (Size k = A.offsets[row] * size * size; k < A.offsets[row + 1] * size * size; ++k) {
      lines += std::to_string(row * size + k / size % size + 1) + ' ';
      lines += std::to_string(A.columns[k / (size * size)] * size + k % size + 1) + ' ';
      lines += to_word(A.values[k]) + '\n';
    }
    file.write(lines);
  }
  for (const HostArray<double>* vector : {&system.rhs, &system.guess}) {
    if (!vector->empty()) file.write(text(A.unknowns(), '\n'));
    write_values(file, *vector);
  }
}

}  // namespace plinthos::io
