// A matrix that an application holds in blocks, such as [F Bᵀ; B C], as one that Plinthos takes.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_Vector.hpp>

#include <limits>
#include <string>
#include <vector>

#include "Plinthos_Compatibility.hpp"
#include "Plinthos_Details.hpp"

namespace Plinthos {

/// A copy of the blocks in one Tpetra::CrsMatrix, whose block rows are the fields. Each rank holds
/// its rows of the first block, then those of the second, and so on. Every call is collective.
template <class Scalar = double, class LO = Tpetra::Map<>::local_ordinal_type,
          class GO = Tpetra::Map<>::global_ordinal_type, class Node = Tpetra::Map<>::node_type>
class BlockedMatrix : public Tpetra::CrsMatrix<Scalar, LO, GO, Node> {
 public:
  using base_type = Tpetra::CrsMatrix<Scalar, LO, GO, Node>;
  using map_type = Tpetra::Map<LO, GO, Node>;
  using multivector_type = Tpetra::MultiVector<Scalar, LO, GO, Node>;
  using Maps = std::vector<Teuchos::RCP<const map_type>>;

  struct Block {
    Teuchos::RCP<const base_type> matrix;  ///< null for zero
    Scalar factor = 1;
  };
  using Blocks = std::vector<std::vector<Block>>;

  /// Global ids for the whole, where the application has its own.
  struct Numbering {
    Maps fields;                         ///< like the blocks' row maps, but with the whole's ids
    Teuchos::RCP<const map_type> whole;  ///< the map of its vectors
  };

  /// The blocks of one row must share their row map, which those of that column have as their
  /// domain map. If `previous` has room for the new values it takes them and is returned, so that a
  /// solver can reuse its setup.
  static Teuchos::RCP<BlockedMatrix> create(const Blocks& blocks,
                                            Teuchos::RCP<BlockedMatrix> previous = Teuchos::null,
                                            const Numbering& numbering = {}) {
    const Maps maps = maps_of(blocks);
    if (!previous.is_null() && previous->take_values(blocks, maps)) return previous;
    return Teuchos::rcp(new BlockedMatrix(blocks, maps, numbering));
  }

  /// The row map of each block row.
  const Maps& getFieldMaps() const { return maps_; }

  /// The rows of one field, as a view of vectors on this matrix's row map.
  Teuchos::RCP<multivector_type> viewField(multivector_type& whole, std::size_t field) const {
    return whole.offsetViewNonConst(maps_[field], first_row(field));
  }

  /// Each row's field, on the row map.
  Teuchos::RCP<const multivector_type> getFields() const {
    const auto fields = Teuchos::rcp(new multivector_type(this->getRowMap(), 1));
    for (std::size_t f = 0; f < maps_.size(); ++f) viewField(*fields, f)->putScalar(f);
    return fields;
  }

 private:
  BlockedMatrix(const Blocks& blocks, Maps maps, const Numbering& numbering)
      : base_type(joined_map(maps, numbering.fields), row_lengths(blocks, maps)()),
        maps_(std::move(maps)) {
    for_each_row(blocks, [this](GO row, LO count, const Scalar* values, const GO* columns) {
      this->insertGlobalValues(row, count, values, columns);
    });
    const auto vectors = numbering.whole.is_null() ? this->getRowMap() : numbering.whole;
    this->fillComplete(vectors, vectors);
  }

  static LO size_of(const map_type& map) { return map.PLINTHOS_GET_LOCAL(NumElements)(); }

  LO first_row(std::size_t field) const {
    LO row = 0;
    for (std::size_t f = 0; f < field; ++f) row += size_of(*maps_[f]);
    return row;
  }

  static Maps maps_of(const Blocks& blocks) {
    if (blocks.empty()) Details::refuse("a blocked matrix needs at least one block");
    Maps maps(blocks.size());
    const auto agree = [&](std::size_t field, const Teuchos::RCP<const map_type>& map) {
      if (maps[field].is_null()) maps[field] = map;
      return maps[field]->isSameAs(*map);
    };
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      if (blocks[i].size() != blocks.size())
        Details::refuse("a blocked matrix needs as many block columns as block rows");
      for (std::size_t j = 0; j < blocks.size(); ++j) {
        const auto& A = blocks[i][j].matrix;
        if (A.is_null()) continue;
        const std::string name = "block (" + std::to_string(i) + ", " + std::to_string(j) + ")";
        if (!A->isFillComplete()) Details::refuse(name + " is open for filling: call fillComplete");
        if (!agree(i, A->getRowMap()) || !agree(j, A->getDomainMap()))
          Details::refuse(name + " has a row map or a domain map that does not fit the others");
      }
    }
    for (std::size_t i = 0; i < maps.size(); ++i) {
      if (maps[i].is_null()) Details::refuse("block row " + std::to_string(i) + " is all zero");
    }
    return maps;
  }

  static Teuchos::RCP<const map_type> joined_map(const Maps& maps, const Maps& with_ids) {
    constexpr auto unknown = std::numeric_limits<Tpetra::global_size_t>::max();
    const auto comm = maps.front()->getComm();
    std::size_t rows = 0;
    for (const auto& map : maps) rows += size_of(*map);
    if (with_ids.empty()) return Teuchos::rcp(new map_type(unknown, rows, 0, comm));
    Teuchos::Array<GO> ids;
    for (const auto& map : with_ids) {
      for (LO k = 0; k < size_of(*map); ++k) ids.push_back(map->getGlobalElement(k));
    }
    return Teuchos::rcp(new map_type(unknown, ids(), with_ids.front()->getIndexBase(), comm));
  }

  static Teuchos::Array<std::size_t> row_lengths(const Blocks& blocks, const Maps& maps) {
    Teuchos::Array<std::size_t> lengths;
    for (std::size_t i = 0; i < maps.size(); ++i) {
      for (LO row = 0; row < size_of(*maps[i]); ++row) {
        lengths.push_back(0);
        for (const Block& block : blocks[i]) {
          if (!block.matrix.is_null()) lengths.back() += block.matrix->getNumEntriesInLocalRow(row);
        }
      }
    }
    return lengths;
  }

  /// The whole's id of each column of a block in the given block column. Doubles hold them exactly.
  std::vector<GO> column_ids(const base_type& block, std::size_t field) const {
    multivector_type owned(block.getDomainMap(), 1);
    const LO first = first_row(field);
    for (LO k = 0; k < size_of(*maps_[field]); ++k)
      owned.replaceLocalValue(k, 0, this->getRowMap()->getGlobalElement(first + k));
    multivector_type all(block.getColMap(), 1);
    all.doImport(owned, Tpetra::Import<LO, GO, Node>(owned.getMap(), all.getMap()), Tpetra::INSERT);
    const auto ids = all.getData(0);
    return {ids.begin(), ids.end()};
  }

  /// Calls use(row, count, values, columns) for each row of each block, with the whole's ids.
  template <class Use>
  void for_each_row(const Blocks& blocks, const Use& use) const {
    std::vector<GO> columns;
    std::vector<Scalar> values;
    for (std::size_t i = 0; i < maps_.size(); ++i) {
      const LO first = first_row(i);
      for (std::size_t j = 0; j < maps_.size(); ++j) {
        const Block& block = blocks[i][j];
        if (block.matrix.is_null()) continue;
        const std::vector<GO> ids = column_ids(*block.matrix, j);
        const auto local = block.matrix->getLocalMatrixHost();
        for (LO row = 0; row < size_of(*maps_[i]); ++row) {
          columns.clear();
          values.clear();
          for (auto k = local.graph.row_map(row); k < local.graph.row_map(row + 1); ++k) {
            columns.push_back(ids[local.graph.entries(k)]);
            values.push_back(block.factor * local.values(k));
          }
          if (columns.empty()) continue;
          use(this->getRowMap()->getGlobalElement(first + row), static_cast<LO>(columns.size()),
              values.data(), columns.data());
        }
      }
    }
  }

  /// Returns whether every entry found its place.
  bool take_values(const Blocks& blocks, const Maps& maps) {
    if (maps.size() != maps_.size()) return false;
    for (std::size_t f = 0; f < maps.size(); ++f) {
      if (!maps[f]->isSameAs(*maps_[f])) return false;
    }
    const auto vectors = this->getDomainMap();
    int fits = 1;
    this->resumeFill();
    this->setAllToScalar(0);
    for_each_row(blocks, [&](GO row, LO count, const Scalar* values, const GO* columns) {
      if (this->sumIntoGlobalValues(row, count, values, columns) != count) fits = 0;
    });
    this->fillComplete(vectors, vectors);
    int all_fit = 0;
    Teuchos::reduceAll(*this->getComm(), Teuchos::REDUCE_MIN, fits, Teuchos::outArg(all_fit));
    return all_fit != 0;
  }

  Maps maps_;
};

}  // namespace Plinthos
