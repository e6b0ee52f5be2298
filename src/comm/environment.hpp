// What a process can learn of its MPI job by itself, with no collective call.
#pragma once

#include <optional>

namespace plinthos {

bool mpi_is_running();

/// Throws an Error that names `call` unless the code is MPI_SUCCESS.
void check_mpi(int code, const char* call);

/// This process's rank among all the job's processes on its node, whichever communicator it solves
/// on. Where the launcher does not say, it is the rank in MPI_COMM_WORLD.
int rank_in_node();

/// A boolean control variable of the MPI library, if it has one of that name.
std::optional<bool> read_mpi_flag(const char* name);

/// Whether the MPI library reads and writes GPU memory, if it can be asked.
std::optional<bool> mpi_reads_gpu_memory();

}  // namespace plinthos
