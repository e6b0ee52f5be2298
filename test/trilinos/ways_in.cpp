// Matrices from an application's own arrays, from the assembler, and from a stencil.
#include <Plinthos_Assembler.hpp>
#include <Plinthos_StencilMatrix.hpp>

#include <functional>
#include <numeric>
#include <random>

#include "fronts/backend_memory.hpp"
#include "models.hpp"

namespace plinthos::test {
namespace {

using Plinthos::Box;
using Plinthos::GridIndex;

bool is_last_rank() {
  return world()->getRank() == world()->getSize() - 1;
}

/// A model's rows as an application might hold them: columns descend, and each comes in two halves.
template <class Integer>
struct OwnArrays {
  std::vector<Integer> offsets{0};
  std::vector<Integer> columns;
  std::vector<double> values;
  std::vector<Integer> ownership;
  Plinthos::BlockCrsArrays arrays;

  OwnArrays(const BlockModel& model, Spread spread) {
    const auto map = node_map(model.nodes, spread);
    const GO base = map->getIndexBase();
    for (int row = 0; row < model.nodes; ++row) {
      if (map->isNodeGlobalElement(base + row)) append_row(model, row, base);
    }
    arrays.comm = MPI_COMM_WORLD;
    arrays.blockSize = model.block_size;
    arrays.numRows = static_cast<int>(offsets.size() - 1);
    arrays.numBlocks = offsets.back();
    arrays.rowOffsets = offsets.data();
    arrays.columns = columns.data();
    arrays.values = values.data();
    if (spread == Spread::cyclic) {
      for (int row = 0; row < model.nodes; ++row) ownership.push_back(row % world()->getSize());
      arrays.owners = ownership.data();
      arrays.numGlobalRows = model.nodes;
      return;
    }
    std::vector<int> counts(world()->getSize());
    MPI_Allgather(&arrays.numRows, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
    ownership = {static_cast<Integer>(base)};
    for (const int count : counts) ownership.push_back(ownership.back() + count);
    arrays.rankOffsets = ownership.data();
  }

  void append_row(const BlockModel& model, int row, GO base) {
    for (int column = 2 * model.nodes - 1; column >= 0; --column) {
      const auto found = model.blocks.find({row, column % model.nodes});
      if (found == model.blocks.end()) continue;
      columns.push_back(static_cast<Integer>(base + column % model.nodes));
      for (const double value : found->second) values.push_back(value / 2);
    }
    offsets.push_back(static_cast<Integer>(columns.size()));
  }
};

template <class Integer>
void expect_arrays_work(Spread spread) {
  SCOPED_TRACE(static_cast<int>(spread));
  const BlockModel model = random_model(50, 3, static_cast<int>(spread));
  const auto truth = crs_matrix(model, spread);
  OwnArrays<Integer> own(model, spread);
  const auto A = rcp(new BlockOperator(own.arrays, *parameters()));
  EXPECT_TRUE(A->getRowMap()->locallySameAs(*truth->getRowMap()));
  EXPECT_EQ(A->getGlobalNumEntries(), truth->getGlobalNumEntries());
  EXPECT_TRUE(acts_as(*A, *truth));
  for (double& value : own.values) value *= -2;
  A->replaceValues(own.values.data());
  truth->resumeFill();
  truth->scale(-2);
  truth->fillComplete();
  EXPECT_TRUE(is_solved(A, *truth));
}

TEST(Arrays, ComeInEitherWidthWithOffsetsOrOwners) {
  for (const Spread spread : all_spreads) {
    if (spread == Spread::shuffled_from_2_33) continue;
    expect_arrays_work<int>(spread);
    expect_arrays_work<std::int64_t>(spread);
  }
}

TEST(Arrays, TakeIdsBeyond32Bits) {
  const BlockModel model = laplacian(9, 9, 2);
  OwnArrays<std::int64_t> own(model, Spread::contiguous);
  for (auto& column : own.columns) column += GO{1} << 33;
  for (auto& offset : own.ownership) offset += GO{1} << 33;
  const auto A = rcp(new BlockOperator(own.arrays, *parameters()));
  EXPECT_EQ(A->getBlockRowMap()->getMinAllGlobalIndex(), GO{1} << 33);
  EXPECT_TRUE(is_solved(A, *crs_matrix(model)));
}

TEST(Arrays, MayLieInTheBackEndsMemory) {
  const BlockModel model = random_model(20, 2, 1);
  OwnArrays<int> own(model, Spread::cyclic);
  BackendMemory memory;
  own.arrays.rowOffsets = memory.copy_of(own.offsets);
  own.arrays.columns = memory.copy_of(own.columns);
  own.arrays.values = memory.copy_of(own.values);
  own.arrays.owners = memory.copy_of(own.ownership);
  EXPECT_TRUE(
      acts_as(BlockOperator(own.arrays, *parameters()), *crs_matrix(model, Spread::cyclic)));
}

TEST(Arrays, AMistakeOnOneRankIsTheSameErrorOnAll) {
  using Own = OwnArrays<int>;
  const auto refused = [](Spread spread, const std::function<void(Own&)>& spoil,
                          const char* expected) {
    Own own(laplacian(24, 1), spread);
    if (is_last_rank()) spoil(own);
    return refuses([&] { const BlockOperator A(own.arrays, *parameters()); }, expected);
  };
  const Spread ranges = Spread::one_based;
  EXPECT_TRUE(refused(
      ranges, [](Own& own) { own.columns.back() = 25; }, "row 24 has column 25"));
  EXPECT_TRUE(refused(
      ranges, [](Own& own) { own.columns.back() = 0; },
      "columns are 1 to 24: check their first number"));
  EXPECT_TRUE(refused(
      ranges, [](Own& own) { own.offsets[0] = 1; }, "must run from 0"));
  EXPECT_TRUE(refused(
      ranges, [](Own& own) { own.offsets.back() = 1 << 30; }, "to numBlocks"));
  EXPECT_TRUE(refused(
      ranges, [](Own& own) { own.offsets.end()[-2] = 999; }, "at row 24"));
  EXPECT_TRUE(refused(
      ranges, [](Own& own) { ++own.ownership.back(); }, "rankOffsets gives"));
  EXPECT_TRUE(refused(
      ranges, [](Own& own) { own.arrays.values = nullptr; }, "values is null"));
  EXPECT_TRUE(refused(
      ranges, [](Own& own) { own.arrays.numRows = -1; }, "negative"));
  EXPECT_TRUE(refused(
      ranges, [](Own& own) { own.arrays.numBlocks = GO{1} << 31; }, "limit of 2147483646 blocks"));
  EXPECT_TRUE(refused(
      ranges, [](Own& own) { own.arrays.blockSize = 50000; }, "block size"));
  EXPECT_TRUE(refused(
      ranges, [](Own& own) { own.arrays.blockSize = 0; }, "block size"));
  EXPECT_TRUE(refused(
      ranges,
      [](Own& own) {
        own.columns.resize(2 * own.columns.size());
        own.arrays.columns = reinterpret_cast<const std::int64_t*>(own.columns.data());
      },
      "32-bit integers given as 64-bit ones"));
  EXPECT_TRUE(refused(
      Spread::cyclic, [](Own& own) { own.ownership[5] = 9; }, "row 5 to rank 9"));
  EXPECT_TRUE(refused(
      Spread::cyclic, [](Own& own) { own.columns.back() = -1; }, "row 23 has"));
  if (world()->getSize() == 1) return;
  EXPECT_TRUE(refused(
      Spread::cyclic, [](Own& own) { std::swap(own.ownership[0], own.ownership[1]); },
      "disagree on owners"));
}

/// Splits each block between two ranks, whoever owns its row.
void add_shares(Plinthos::Assembler& assembler, const BlockModel& model) {
  std::mt19937 random(7);
  for (const auto& [at, block] : model.blocks) {
    for (const double share : {0.25, 0.75}) {
      if (static_cast<int>(random() % world()->getSize()) != world()->getRank()) continue;
      std::vector<double> part = block;
      for (double& value : part) value *= share;
      assembler.addBlock(at.first, at.second, part.data());
    }
  }
}

TEST(Assembler, SumsWhatAnyRankAdds) {
  for (int size = 1; size <= 4; ++size) {
    BlockModel model = random_model(36, size, size);
    const Spread spread = size % 2 == 0 ? Spread::contiguous : Spread::end_ranks;
    const int mine = static_cast<int>(wavy(node_map(36, spread))->getLocalLength());
    Plinthos::Assembler assembler(MPI_COMM_WORLD, 36, size,
                                  size % 2 == 0 ? std::optional<int>() : mine);
    assembler.reserve(20);
    add_shares(assembler, model);
    BlockOperator A(assembler.assemble(), *parameters());
    EXPECT_EQ(assembler.getNumMyRows(), mine);
    EXPECT_TRUE(acts_as(A, *crs_matrix(model, spread)));

    for (auto& [at, block] : model.blocks) block[0] += at.first == at.second ? 10 : 0;
    assembler.setToZero();
    add_shares(assembler, model);
    A.replaceValues(assembler.assemble().values);
    EXPECT_TRUE(acts_as(A, *crs_matrix(model, spread)));

    const auto whole = rcp(new BlockOperator(assembler.assembleReplicated(), *parameters()));
    const auto truth = crs_matrix(model, node_map(36, Spread::contiguous, whole->getComm()));
    EXPECT_TRUE(acts_as(*whole, *truth));
    EXPECT_TRUE(is_solved(whole, *truth));
  }
}

TEST(Assembler, SplitsElementsIntoBlocks) {
  Plinthos::Assembler assembler(MPI_COMM_WORLD, 12, 2);
  std::vector<double> element(16);
  std::iota(element.begin(), element.end(), 1.0);
  if (is_last_rank()) assembler.addElement({7, 2}, element.data());
  const BlockModel expected{12,
                            2,
                            {{{7, 7}, {1, 2, 5, 6}},
                             {{7, 2}, {3, 4, 7, 8}},
                             {{2, 7}, {9, 10, 13, 14}},
                             {{2, 2}, {11, 12, 15, 16}}}};
  EXPECT_TRUE(acts_as(BlockOperator(assembler.assemble(), *parameters()), *crs_matrix(expected)));

  if (is_last_rank()) assembler.addBlock(12, 3, element.data());
  EXPECT_TRUE(refuses([&] { assembler.assemble(); }, "row 12, column 3"));
  EXPECT_TRUE(refuses([] { const Plinthos::Assembler bad(MPI_COMM_WORLD, 13, 1, 3); }, "is 13"));
}

const std::vector<GridIndex> skew_stencil = {
    {0, 0, 0}, {1, 0, 0}, {-1, 1, 0}, {0, -2, 0}, {0, 0, 1}};

std::vector<GridIndex> cells_of(const Box& box) {
  std::vector<GridIndex> cells;
  for (int z = box.lower[2]; z <= box.upper[2]; ++z) {
    for (int y = box.lower[1]; y <= box.upper[1]; ++y) {
      for (int x = box.lower[0]; x <= box.upper[0]; ++x) cells.push_back({x, y, z});
    }
  }
  return cells;
}

std::vector<double> block_at(const GridIndex& cell, int entry) {
  const double value = std::sin(cell[0] + 10 * cell[1] + 100 * cell[2] + 1000 * entry);
  return {value, 1, -2, value + entry};
}

/// The matrix of `skew_stencil` on cells with these numbers. x runs from -3 to 4.
BlockModel stencil_model(const std::map<GridIndex, int>& numbers, bool is_periodic) {
  BlockModel model{static_cast<int>(numbers.size()), 2, {}};
  for (const auto& [cell, row] : numbers) {
    for (int entry = 0; entry < 5; ++entry) {
      GridIndex other = cell;
      for (int d = 0; d < 3; ++d) other[d] += skew_stencil[entry][d];
      if (is_periodic) other[0] = (other[0] + 11) % 8 - 3;
      if (numbers.count(other) == 1) model.blocks[{row, numbers.at(other)}] = block_at(cell, entry);
    }
  }
  return model;
}

TEST(StencilMatrix, MatchesACellByCellMatrix) {
  const std::array<Box, 3> boxes = {Box{{-3, 1, 0}, {-1, 2, 1}}, Box{{0, 1, 0}, {2, 4, 1}},
                                    Box{{3, 0, 1}, {4, 3, 2}}};
  std::vector<Box> mine;
  std::vector<GridIndex> my_cells;
  std::map<GridIndex, int> numbers;
  for (int b = 0; b < 3; ++b) {
    const bool is_mine = b * world()->getSize() / 3 == world()->getRank();
    if (is_mine) mine.push_back(boxes[b]);
    for (const GridIndex& cell : cells_of(boxes[b])) {
      numbers.emplace(cell, numbers.size());
      if (is_mine) my_cells.push_back(cell);
    }
  }
  const auto rows = rcp(new Map(numbers.size(), my_cells.size(), 0, world()));
  const Box everywhere{{-4, 0, 0}, {5, 5, 2}};
  for (const int period : {0, 8}) {
    Plinthos::StencilMatrix stencil(MPI_COMM_WORLD, mine, skew_stencil, 2, {period, 0, 0});
    stencil.setConstantValues(std::vector(20, 9.0).data());
    for (const auto& entries : {std::vector{4, 0}, std::vector{1, 2, 3}}) {
      std::vector<double> values;
      for (const GridIndex& cell : cells_of(everywhere)) {
        for (const int entry : entries) {
          for (const double value : block_at(cell, entry)) values.push_back(value);
        }
      }
      stencil.setBoxValues(everywhere, entries, values.data());
    }
    EXPECT_TRUE(acts_as(BlockOperator(stencil.assemble(), *parameters()),
                        *crs_matrix(stencil_model(numbers, period != 0), rows)));
    for (const auto& [cell, row] : numbers)
      EXPECT_EQ(stencil.getLocalRow(cell), rows->getLocalElement(row));
  }
}

TEST(StencilMatrix, AMistakeOnOneRankIsTheSameErrorOnAll) {
  const auto assemble = [](const std::vector<Box>& last_ranks, int period, int entry) {
    return [=] {
      Plinthos::StencilMatrix stencil(MPI_COMM_WORLD,
                                      is_last_rank() ? last_ranks : std::vector<Box>{},
                                      skew_stencil, 1, {period});
      const double value = 1;
      if (is_last_rank()) stencil.setBoxValues({}, {entry}, &value);
      stencil.assemble();
    };
  };
  const Box box{{0, 0}, {3, 3}};
  EXPECT_TRUE(refuses(assemble({box, {{3, 3}, {5, 5}}}, 0, 0), "overlaps"));
  EXPECT_TRUE(refuses(assemble({{{3, 3}, {0, 0}}}, 0, 0), "is empty"));
  EXPECT_TRUE(refuses(assemble({box}, 3, 0), "beyond the period"));
  EXPECT_TRUE(refuses(assemble({box}, 0, 5), "entry 5"));
}

}  // namespace
}  // namespace plinthos::test
