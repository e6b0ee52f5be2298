#include <mpi.h>

#include <cstdlib>
#include <iostream>

#include "exec/kokkos_threads.hpp"
#include "solver/engine.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

Backend chosen_backend = Backend::host;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

int skip_code() {
  if (environment("PLINTHOS_NO_SKIP") != "1") return 77;
  std::cout << "PLINTHOS_NO_SKIP=1 makes a skip a failure\n";
  return 1;
}

int run_tests() {
  if (chosen_backend == Backend::cuda && !Engine::has_gpu()) {
    std::cout << "Skipped: no GPU is visible\n";
    return skip_code();
  }
  if (environment("PLINTHOS_TRANSPORT") == "nccl") let_nccl_share_a_gpu();
  const auto threads = start_kokkos_threads();
  if (RUN_ALL_TESTS() != 0) return 1;
  return testing::UnitTest::GetInstance()->skipped_test_count() > 0 ? skip_code() : 0;
}

}  // namespace

Backend backend() {
  return chosen_backend;
}

void let_nccl_share_a_gpu() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  setenv("NCCL_HOSTID", text("rank ", rank).c_str(), 0);
  setenv("NCCL_SOCKET_IFNAME", "lo", 0);
  setenv("NCCL_IB_DISABLE", "1", 0);
}

std::string data_folder() {
  return environment("PLINTHOS_TEST_DATA");
}

}  // namespace plinthos::test

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  GTEST_FLAG_SET(brief, rank != 0);
  testing::InitGoogleTest(&argc, argv);
  if (argc > 1 && std::string(argv[1]) == "--backend=cuda") {
    plinthos::test::chosen_backend = plinthos::Backend::cuda;
  }
  const int code = plinthos::test::run_tests();
  MPI_Finalize();
  return code;
}
