// A program of its own, since it starts MPI with threads.
#include <gtest/gtest.h>
#include <mpi.h>

#include <cstdlib>

#include "comm/environment.hpp"

namespace plinthos {

TEST(Mpi, ReadingItsSettingsKeepsTheApplicationsThreadLevel) {
  setenv("OMPI_MCA_mpi_warn_on_fork", "0", 1);
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &granted);
  EXPECT_GT(granted, MPI_THREAD_SINGLE);
  EXPECT_EQ(read_mpi_flag("no_such_setting"), std::nullopt);
#ifdef OPEN_MPI
  EXPECT_EQ(read_mpi_flag("mpi_warn_on_fork"), false);
  EXPECT_EQ(read_mpi_flag("mpi_param_check"), true);
#endif
  mpi_reads_gpu_memory();
  int level = 0;
  MPI_Query_thread(&level);
  EXPECT_EQ(level, granted);
  MPI_Finalize();
}

}  // namespace plinthos
