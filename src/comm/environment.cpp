#include "comm/environment.hpp"

#include <mpi.h>
#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include <array>

#include "exec/error.hpp"
#include "exec/gpu.hpp"

namespace plinthos {

bool mpi_is_running() {
  int initialized = 0;
  int finalized = 0;
  return MPI_Initialized(&initialized) == MPI_SUCCESS && initialized != 0 &&
         MPI_Finalized(&finalized) == MPI_SUCCESS && finalized == 0;
}

void check_mpi(int code, const char* call) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> cause{};
  int length = 0;
  MPI_Error_string(code, cause.data(), &length);
  throw Error(ErrorCode::mpi, text(call, " failed: ", cause.data()));
}

int rank_in_node() {
  // Slurm's comes last: under another launcher it is the same for all the processes of a node.
  for (const char* name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
        "PMI_LOCAL_RANK", "PALS_LOCAL_RANKID", "FLUX_TASK_LOCAL_ID", "SLURM_LOCALID"}) {
    if (const std::optional<int> rank = index_from_environment(name)) return *rank;
  }
  int rank = 0;
  if (mpi_is_running()) check_mpi(MPI_Comm_rank(MPI_COMM_WORLD, &rank), "MPI_Comm_rank");
  return rank;
}

std::optional<bool> read_mpi_flag(const char* name) {
  // Open MPI makes the level that the tools interface asks for the whole process's.
  int level = 0;
  check_mpi(MPI_Query_thread(&level), "MPI_Query_thread");
  int provided = 0;
  check_mpi(MPI_T_init_thread(level, &provided), "MPI_T_init_thread");
  std::optional<bool> flag;
  if (int index = 0; MPI_T_cvar_get_index(name, &index) == MPI_SUCCESS) {
    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    int count = 0;
    check_mpi(MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count), "MPI_T_cvar_handle_alloc");
    int value = 0;  // the library writes a bool or an int here
    check_mpi(MPI_T_cvar_read(handle, &value), "MPI_T_cvar_read");
    check_mpi(MPI_T_cvar_handle_free(&handle), "MPI_T_cvar_handle_free");
    flag = value != 0;
  }
  check_mpi(MPI_T_finalize(), "MPI_T_finalize");
  return flag;
}

std::optional<bool> mpi_reads_gpu_memory() {
#if defined(OMPI_HAVE_MPI_EXT_CUDA) && OMPI_HAVE_MPI_EXT_CUDA
  // Open MPI 4 answers for how it was built, even where this setting has switched the support off.
  static const bool reads =
      MPIX_Query_cuda_support() != 0 && read_mpi_flag("opal_cuda_support").value_or(true);
  return reads;
#elif defined(CRAY_MPICH_VERSION)
  return index_from_environment("MPICH_GPU_SUPPORT_ENABLED") == 1;
#elif defined(MPIX_GPU_SUPPORT_CUDA)  // MPICH from 4.0 on
  int reads = 0;
  check_mpi(MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &reads), "MPIX_GPU_query_support");
  return reads != 0;
#else
  return {};
#endif
}

}  // namespace plinthos
