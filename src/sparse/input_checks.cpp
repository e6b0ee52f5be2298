#include "sparse/input_checks.hpp"

#include "exec/error.hpp"
#include "sparse/input.hpp"

namespace plinthos {

void require_countable(Size count, const char* what) {
  if (count <= most_on_a_rank) return;
  throw InputError(text("the matrix exceeds the limit of ", most_on_a_rank, ' ', what,
                        " on one rank: use more ranks"));
}

void require_one_block_size(const Communicator& comm, int block_size) {
  comm.collectively([&] {
    if (block_size < 1 || block_size > largest_block_size) {
      throw InputError(
          text("the block size is ", block_size, ", but must be 1 to ", largest_block_size));
    }
    const auto most = comm.reduce(std::int64_t{block_size}, Reduction::max);
    if (most != block_size)
      throw InputError(
          text("the block size is ", block_size, " here but ", most, " on another rank"));
  });
}

const char* width_hint(GlobalIndex value, GlobalIndex limit) {
  const bool is_far = value > limit && value - limit > std::numeric_limits<Index>::max();
  return is_far ? "; are these 32-bit integers given as 64-bit ones?" : "";
}

}  // namespace plinthos
