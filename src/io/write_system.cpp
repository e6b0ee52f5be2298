#include "io/write_system.hpp"

#include "io/amgx_binary.hpp"
#include "io/gather.hpp"
#include "io/matrix_market_writer.hpp"
#include "session/reblocking.hpp"

namespace plinthos::io {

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
