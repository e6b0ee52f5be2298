// An engine on several ranks whose incoming messages are recorded, so that one rank can then repeat
// its part alone. Results repeat bit for bit, so the recording is what the others would send again.
#pragma once

#include <functional>
#include <memory>

#include "solver/engine.hpp"

namespace plinthos::benchmark {

enum class Playing {
  /// Every message is the recorded one, and so the solution has the recorded bits.
  exactly,
  /// The cycle is a graph, which receives the first cycle's values again and again. The work is the
  /// same, and the sums are the recorded ones, but the solution is wrong.
  in_graphs,
};

struct TapedEngine {
  std::unique_ptr<Engine> engine;
  /// Collective: what follows is recorded.
  std::function<void()> record;
  /// From now on this rank repeats that by itself. On a GPU, its messages come through NCCL.
  std::function<void(Playing)> rewind;
};

}  // namespace plinthos::benchmark

namespace plinthos::on_host {
benchmark::TapedEngine make_taped_engine(MPI_Comm comm);
}

namespace plinthos::on_cuda {
benchmark::TapedEngine make_taped_engine(MPI_Comm comm);
}
