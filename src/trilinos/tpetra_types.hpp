// The Tpetra classes that go with a type of map.
#pragma once

#include <Tpetra_BlockCrsMatrix.hpp>
#include <Tpetra_CrsMatrix.hpp>

#include <type_traits>

#include "Plinthos_Compatibility.hpp"
#include "exec/error.hpp"
#include "exec/types.hpp"

namespace plinthos {

using Teuchos::RCP;

template <template <class, class, class, class> class Class, class Map>
using TpetraClass = Class<double, typename Map::local_ordinal_type,
                          typename Map::global_ordinal_type, typename Map::node_type>;

template <class Map>
using MultiVector = TpetraClass<Tpetra::MultiVector, Map>;
template <class Map>
using TpetraOperator = TpetraClass<Tpetra::Operator, Map>;
template <class Map>
using RowMatrix = TpetraClass<Tpetra::RowMatrix, Map>;
template <class Map>
using CrsMatrix = TpetraClass<Tpetra::CrsMatrix, Map>;
template <class Map>
using BlockCrsMatrix = TpetraClass<Tpetra::BlockCrsMatrix, Map>;

template <class Map>
Index local_size(const Map& map) {
  return static_cast<Index>(map.PLINTHOS_GET_LOCAL(NumElements)());
}

/// Later versions of Tpetra can be configured to store each block by columns.
template <class Map>
void require_row_major_blocks() {
  using Layout = typename BlockCrsMatrix<Map>::little_block_type::array_layout;
  if (!std::is_same_v<Layout, Kokkos::LayoutLeft>) return;
  throw InputError(
      "this Tpetra stores a BlockCrsMatrix's blocks by columns, which Plinthos does not read: use "
      "a "
      "CrsMatrix with \"number of equations\"");
}

/// The map of the unknowns, given that of the block rows.
template <class Map>
RCP<const Map> point_map(const Map& blocks, int block_size) {
  using Blocks = TpetraClass<Tpetra::BlockMultiVector, Map>;
  return Teuchos::rcp(new Map(Blocks::makePointMap(blocks, block_size)));
}

}  // namespace plinthos
