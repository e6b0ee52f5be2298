#include "comm/nccl_clique.hpp"

#include <dlfcn.h>

#include <string_view>

#include "comm/environment.hpp"
#include "comm/nccl_transport.hpp"
#include "exec/cuda_state.hpp"
#include "exec/error.hpp"

namespace plinthos::on_cuda {
namespace {

/// The application's copy if it has one, else the loader's, else the one that the build found.
void* library() {
  static void* const handle = [] {
    void* found = dlopen("libnccl.so.2", RTLD_NOW);
    return found != nullptr ? found : dlopen(PLINTHOS_NCCL_FOLDER "/libnccl.so.2", RTLD_NOW);
  }();
  return handle;
}

struct Clique {
  ncclComm_t handle;
  double name;  ///< the same on all its ranks, and positive
  MPI_Group members;
  unsigned long long context;
};

/// Those that nobody is using. They are never destroyed: that would wait for the other ranks.
struct Spares {
  std::mutex mutex;
  std::multimap<double, Clique> by_name;
};

Spares& spares() {
  static auto& all = *new Spares;
  return all;
}

std::shared_ptr<ncclComm> lend(const Clique& clique) {
  return {clique.handle, [clique](ncclComm_t) {
            const std::lock_guard lock(spares().mutex);
            spares().by_name.emplace(clique.name, clique);
          }};
}

/// The name of the first that fits, or zero.
double take_spare(MPI_Group members, std::shared_ptr<ncclComm>& taken) {
  std::unique_lock lock(spares().mutex);
  auto& all = spares().by_name;
  for (auto known = all.begin(); known != all.end(); ++known) {
    const Clique clique = known->second;
    int likeness = MPI_UNEQUAL;
    check_mpi(MPI_Group_compare(members, clique.members, &likeness), "MPI_Group_compare");
    if (likeness != MPI_IDENT || clique.context != context_id()) continue;
    all.erase(known);
    lock.unlock();
    taken = lend(clique);
    return clique.name;
  }
  return 0;
}

}  // namespace

std::optional<std::string> nccl_obstacle() {
  if (library() == nullptr) return "libnccl.so.2 cannot be loaded";
  return {};
}

void* nccl_symbol(const char* name) {
  void* symbol = dlsym(library(), name);
  if (symbol == nullptr) throw Error(ErrorCode::cuda, text("libnccl.so.2 lacks ", name));
  return symbol;
}

void check_nccl(ncclResult_t code, const char* call) {
  if (code == ncclSuccess) return;
  const auto describe =
      reinterpret_cast<decltype(&ncclGetErrorString)>(nccl_symbol("ncclGetErrorString"));
  throw Error(ErrorCode::cuda, text("NCCL failed in ", call, ": ", describe(code),
                                    ". PLINTHOS_TRANSPORT=staged runs without it"));
}

std::shared_ptr<ncclComm> take_clique(const Communicator& comm) {
  MPI_Group members = MPI_GROUP_NULL;
  check_mpi(MPI_Comm_group(comm.size() > 1 ? comm.mpi() : MPI_COMM_SELF, &members),
            "MPI_Comm_group");
  std::shared_ptr<ncclComm> spare;
  const double name = take_spare(members, spare);
  const std::vector<double> extremes = comm.reduce(std::vector{name, -name}, Reduction::min);
  if (extremes[0] > 0 && extremes[0] == -extremes[1]) {
    MPI_Group_free(&members);
    return spare;
  }
  std::vector<ncclUniqueId> id(comm.rank() == 0 ? 1 : 0);
  if (comm.rank() == 0) PLINTHOS_NCCL(ncclGetUniqueId, id.data());
  id = comm.all_gather(id);
  const std::size_t hash = std::hash<std::string_view>{}({id[0].internal, sizeof id[0].internal});
  Clique clique{nullptr, static_cast<double>(hash >> 12U) + 1, members, context_id()};
  PLINTHOS_NCCL(ncclCommInitRank, &clique.handle, comm.size(), id[0], comm.rank());
  return lend(clique);
}

}  // namespace plinthos::on_cuda
