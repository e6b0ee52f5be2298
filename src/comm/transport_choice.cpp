#include "comm/transport_choice.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include "exec/error.hpp"

namespace plinthos {

TransportKind named_transport(const Communicator& comm) {
  constexpr std::array names{"auto", "staged", "mpi", "nccl"};
  const char* value = std::getenv("PLINTHOS_TRANSPORT");
  std::string word = value != nullptr && *value != '\0' ? value : names[0];
  for (char& letter : word)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const std::int64_t mine = std::find(names.begin(), names.end(), word) - names.begin();
  if (mine == static_cast<std::int64_t>(names.size())) {
    throw InputError(text("the environment variable PLINTHOS_TRANSPORT must be auto, staged, mpi ",
                          "or nccl, not '", value, "'"));
  }
  const std::int64_t named = comm.reduce(mine, Reduction::max);
  if (mine != 0 && mine != named) {
    throw InputError(text("the environment variable PLINTHOS_TRANSPORT is ", word, " here, but ",
                          names[named], " on another rank"));
  }
  comm.checkpoint();
  return static_cast<TransportKind>(named);
}

}  // namespace plinthos
