#include "io/write_system.hpp"

#include "exec/error.hpp"
#include "io/amgx_binary.hpp"
#include "io/matrix_market.hpp"
#include "io/rearrange.hpp"

namespace plinthos::io {
namespace {

/// With AMGX's extension, in which each block is complete, contiguous and row-major.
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
      lines += array_lines(&A.values[k], 1);
    }
    file.write(lines);
  }
  for (const HostArray<double>* vector : {&system.rhs, &system.guess}) {
    if (!vector->empty())
      file.write(text(A.unknowns(), '\n', array_lines(vector->data(), A.unknowns())));
  }
}

}  // namespace

void write_system(const std::string& path, Format format, StoredSystem system,
                  const Communicator& comm) {
  comm.collectively([&] {
    system.matrix = gather(in_blocks(system.matrix, system.matrix.block_size), comm);
    system.rhs = gather(std::move(system.rhs), comm);
    system.guess = gather(std::move(system.guess), comm);
    if (comm.rank() != 0) return;
    OutputFile file(path);
    (format == Format::amgx_binary ? write_amgx_binary : write_matrix_market)(file, system);
    file.commit();
  });
}

}  // namespace plinthos::io
