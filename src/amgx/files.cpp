#include "amgx/files.hpp"

#include "io/write_system.hpp"
#include "session/reblocking.hpp"

namespace plinthos::amgx {
namespace {

std::vector<int> owners_of(const Parts& parts, GlobalIndex rows, int ranks) {
  const int count = parts.count == 0 ? ranks : parts.count;
  if (count < 1 || count % ranks != 0)
    throw InputError(text(count, " partitions cannot be shared evenly by ", ranks, " ranks"));
  if (parts.length != rows) {
    throw InputError(text("the partition vector has ", parts.length, " entries, but the file has ",
                          rows, " block rows"));
  }
  std::vector<int> owners(parts.of_row, parts.of_row + rows);
  for (int& owner : owners) {
    if (owner < 0 || owner >= count)
      throw InputError(text("the partition vector names partition ", owner, " of ", count));
    owner /= count / ranks;
  }
  return owners;
}

io::StoredSystem rows_of_owner(const io::StoredSystem& whole, const std::vector<int>& owners,
                               int rank) {
  const HostMatrix& A = whole.matrix;
  const Size size = A.block_size;
  const auto append = [](auto& to, const auto& from, Size begin, Size end, Size width) {
    to.insert(to.end(), from.begin() + begin * width, from.begin() + end * width);
  };
  io::StoredSystem own;
  own.matrix.global_rows = A.global_rows;
  own.matrix.block_size = A.block_size;
  for (Index row = 0; row < A.rows(); ++row) {
    if (owners[row] != rank) continue;
    append(own.matrix.columns, A.columns, A.offsets[row], A.offsets[row + 1], 1);
    append(own.matrix.values, A.values, A.offsets[row], A.offsets[row + 1], size * size);
    own.matrix.offsets.push_back(static_cast<Index>(own.matrix.columns.size()));
    append(own.rhs, whole.rhs, row, row + 1, size);
    append(own.guess, whole.guess, row, row + 1, size);
  }
  return own;
}

io::StoredSystem read_rows(const Scope& settings, const char* path, int rank, int ranks) {
  const int asked_size = std::max(settings.integer("block_convert"), 1);
  io::StoredSystem system =
      io::read_system({given(path, "the path"), "", "", ""}, asked_size, rank, ranks);
  if (rank == 0) {
    for (const std::string& note : system.notes) print(text("Plinthos: ", note, '\n'));
  }
  HostMatrix& A = system.matrix;
  system.rhs.resize(A.unknowns());  // the first, if the file has several
  if (asked_size > A.block_size) A = in_blocks(A, asked_size);
  if (!system.has_rhs && settings.flag("rhs_from_a"))
    system.rhs = multiply(A, HostArray<double>(A.global_rows * A.block_size, 1.0).data());
  system.guess.resize(system.rhs.size(), 0.0);
  return system;
}

}  // namespace

Share read_share(const Resources& resources, const Communicator& ranks, const char* path,
                 const Parts& parts) {
  io::StoredSystem system;
  std::vector<int> owners;
  Distribution distribution;
  ranks.collectively([&] {
    if (parts.of_row == nullptr) {
      system = read_rows(resources.settings(), path, ranks.rank(), ranks.size());
      return;
    }
    system = read_rows(resources.settings(), path, 0, 1);
    owners = owners_of(parts, system.matrix.rows(), ranks.size());
    system = rows_of_owner(system, owners, ranks.rank());
    distribution.data = owners.data();
  });
  const HostMatrix& A = system.matrix;
  RowLayout layout = distributed(ranks, A.rows(), A.global_rows, distribution);
  return {std::move(system), std::move(layout)};
}

void write_system(const Matrix& matrix, const Vector* b, const Vector* x, const std::string& path) {
  const Communicator& ranks = matrix.ranks();
  const bool is_binary = matrix.resources().settings().word("matrix_writer") == "binary";
  const auto values_of = [&](const Vector* vector, const char* name) {
    if (!ranks.any(vector != nullptr && vector->size() > 0)) return HostArray<double>{};
    matrix.stored()->check_fits(*given(vector, name), name);
    return vector->on_host();
  };
  ranks.collectively([&] {
    io::StoredSystem system;
    system.matrix = matrix.on_host();
    system.rhs = values_of(b, "the right-hand side");
    system.guess = values_of(x, "the solution");
    io::write_system(path, is_binary ? io::Format::amgx_binary : io::Format::matrix_market,
                     std::move(system), ranks);
  });
}

}  // namespace plinthos::amgx
