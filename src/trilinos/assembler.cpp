#include "Plinthos_Assembler.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "comm/partition.hpp"
#include "exec/error.hpp"
#include "trilinos/array_input.hpp"

namespace plinthos {
namespace {

struct Position {
  GlobalIndex row = 0;
  GlobalIndex column = 0;

  bool operator==(const Position& other) const {
    return row == other.row && column == other.column;
  }
};

struct PositionHash {
  std::size_t operator()(const Position& at) const noexcept {
    return static_cast<std::size_t>(at.row) * 0x9E3779B97F4A7C15U + at.column;
  }
};

struct Contributions {
  std::vector<Position> positions;
  std::vector<double> values;  ///< a block for each position
};

Contributions sent_to_owners(const Communicator& comm, const Partition& rows,
                             const Contributions& mine, Size area) {
  require_countable(static_cast<Size>(mine.positions.size()), "blocks");
  std::map<int, std::vector<Index>> of_owner;
  for (Index k = 0; k < static_cast<Index>(mine.positions.size()); ++k)
    of_owner[rows.owner(mine.positions[k].row)].push_back(k);
  Contributions sorted;
  Neighbours owners;
  for (const auto& [owner, items] : of_owner) {
    owners.push_back(
        {owner, static_cast<Index>(sorted.positions.size()), static_cast<Index>(items.size())});
    for (const Index k : items) {
      sorted.positions.push_back(mine.positions[k]);
      const auto block = mine.values.begin() + k * area;
      sorted.values.insert(sorted.values.end(), block, block + area);
    }
  }
  const Neighbours senders = comm.find_senders(owners).neighbours;
  return {comm.deliver(owners, sorted.positions.data(), senders),
          comm.deliver(owners, sorted.values.data(), senders, area)};
}

/// A stable sort by row. Blocks that several ranks touched stay apart: the operator sums them.
HostMatrix sorted_into_rows(const Contributions& given, RowRange rows, int block_size) {
  require_countable(rows.size(), "rows");
  require_countable(static_cast<Size>(given.positions.size()), "blocks");
  const Size area = Size{block_size} * block_size;
  HostMatrix matrix;
  matrix.block_size = block_size;
  matrix.offsets.assign(rows.size() + 1, 0);
  for (const Position& at : given.positions) ++matrix.offsets[at.row - rows.begin + 1];
  std::partial_sum(matrix.offsets.begin(), matrix.offsets.end(), matrix.offsets.begin());
  matrix.columns.resize(given.positions.size());
  matrix.values.resize(given.values.size());
  HostArray<Index> next = matrix.offsets;
  auto block = given.values.begin();
  for (const Position& at : given.positions) {
    const Index k = next[at.row - rows.begin]++;
    matrix.columns[k] = at.column;
    std::copy_n(block, area, &matrix.values[k * area]);
    block += area;
  }
  return matrix;
}

Partition partition_of(const Communicator& comm, GlobalIndex total, std::optional<int> mine) {
  const Size share = mine ? *mine : even_share(total, comm.rank(), comm.size()).size();
  comm.collectively([&] {
    if (total < 0 || share < 0) throw InputError("a count of rows is negative");
    require_countable(share, "rows");
  });
  Partition rows(comm, static_cast<Index>(share));
  comm.collectively([&] {
    if (rows.total() == total) return;
    throw InputError(
        text("numGlobalRows is ", total, ", but the ranks own ", rows.total(), " rows"));
  });
  return rows;
}

}  // namespace
}  // namespace plinthos

namespace Plinthos {

using plinthos::GlobalIndex;
using plinthos::Size;

struct Assembler::State {
  MPI_Comm callers;
  plinthos::Communicator comm;
  plinthos::Partition partition;
  int block_size;
  plinthos::Contributions sums;
  std::unordered_map<plinthos::Position, Size, plinthos::PositionHash> places;
  plinthos::HostMatrix result;

  State(MPI_Comm ranks, GlobalIndex total, std::optional<int> mine, int size)
      : callers(ranks),
        comm(ranks),
        partition(plinthos::partition_of(comm, total, mine)),
        block_size(size) {
    require_one_block_size(comm, size);
  }

  Size area() const { return Size{block_size} * block_size; }

  plinthos::RowRange my_rows() const {
    return {partition.first(), partition.start(comm.rank() + 1)};
  }

  /// Adds a block whose rows lie `stride` apart.
  void add(const plinthos::Position& at, const double* block, Size stride) {
    const auto [place, is_new] = places.try_emplace(at, sums.values.size());
    if (is_new) {
      sums.positions.push_back(at);
      sums.values.resize(sums.values.size() + area());
    }
    double* sum = &sums.values[place->second];
    for (Size i = 0; i < block_size; ++i) {
      for (Size j = 0; j < block_size; ++j) *sum++ += block[i * stride + j];
    }
  }

  void check_positions() const {
    const plinthos::RowRange valid{0, partition.total()};
    for (const auto& [row, column] : sums.positions) {
      if (valid.contains(row) && valid.contains(column)) continue;
      throw plinthos::InputError(plinthos::text("a block was added at row ", row, ", column ",
                                                column, ", but both must be from 0 to ",
                                                valid.end - 1));
    }
  }
};

Assembler::Assembler(MPI_Comm comm, std::int64_t numGlobalRows, int blockSize,
                     std::optional<int> numMyRows)
    : state_(std::make_unique<State>(comm, numGlobalRows, numMyRows, blockSize)) {}

Assembler::~Assembler() = default;

std::int64_t Assembler::getFirstRow() const {
  return state_->my_rows().begin;
}

int Assembler::getNumMyRows() const {
  return static_cast<int>(state_->my_rows().size());
}

void Assembler::reserve(std::int64_t numBlocks) {
  if (numBlocks <= 0) return;
  state_->places.reserve(numBlocks);
  state_->sums.positions.reserve(numBlocks);
  state_->sums.values.reserve(numBlocks * state_->area());
}

void Assembler::addBlock(std::int64_t row, std::int64_t column, const double* block) {
  state_->add({row, column}, block, state_->block_size);
}

void Assembler::addElement(const std::vector<std::int64_t>& nodes, const double* matrix) {
  const auto count = static_cast<Size>(nodes.size());
  const Size stride = count * state_->block_size;
  for (Size i = 0; i < count; ++i) {
    for (Size j = 0; j < count; ++j) {
      state_->add({nodes[i], nodes[j]}, matrix + (i * stride + j) * state_->block_size, stride);
    }
  }
}

void Assembler::setToZero() {
  std::fill(state_->sums.values.begin(), state_->sums.values.end(), 0.0);
}

BlockCrsArrays Assembler::assemble() {
  State& state = *state_;
  state.comm.collectively([&] {
    state.check_positions();
    const auto mine = sent_to_owners(state.comm, state.partition, state.sums, state.area());
    state.result = sorted_into_rows(mine, state.my_rows(), state.block_size);
  });
  return as_arrays(state.result, state.callers);
}

BlockCrsArrays Assembler::assembleReplicated() {
  State& state = *state_;
  state.comm.collectively([&] {
    state.check_positions();
    const plinthos::Contributions all{state.comm.all_gather(state.sums.positions),
                                      state.comm.all_gather(state.sums.values)};
    state.result = sorted_into_rows(all, {0, state.partition.total()}, state.block_size);
  });
  return as_arrays(state.result, MPI_COMM_NULL);
}

}  // namespace Plinthos
