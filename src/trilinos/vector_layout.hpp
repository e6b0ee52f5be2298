// How Tpetra's vectors reach the engine, whose own are laid out as the matrix's rows.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "trilinos/device_views.hpp"
#include "trilinos/global_ids.hpp"

namespace plinthos {

/// Moves vectors between a caller's map and the engine's. Where the two agree, nothing is copied.
template <class Map>
class Route {
 public:
  using Vectors = MultiVector<Map>;

  Route() = default;
  Route(const Communicator& comm, const RCP<const Map>& callers, const RCP<const Map>& engines)
      : callers_(callers), engines_(engines) {
    if (!are_same(comm, *callers, *engines)) import_ = Teuchos::rcp(new Import(callers, engines));
  }

  const RCP<const Map>& callers() const { return callers_; }
  const RCP<const Map>& engines() const { return engines_; }

  /// A view of `vectors`, or their copy on the engine's map.
  Vectors inward(const Vectors& vectors) const {
    if (import_.is_null()) return vectors;
    Vectors moved(engines_, vectors.getNumVectors(), false);
    moved.doImport(vectors, *import_, Tpetra::INSERT);
    return moved;
  }

  /// Brings back what was written to the result of `inward(vectors)`.
  void outward(const Vectors& moved, Vectors& vectors) const {
    if (!import_.is_null()) vectors.doExport(moved, *import_, Tpetra::INSERT);
  }

  /// Not collective.
  void require_fit(const Vectors& vectors, const char* name) const {
    if (static_cast<Index>(vectors.getLocalLength()) == local_size(*callers_)) return;
    throw InputError(text(name, " has ", vectors.getLocalLength(), " rows on this rank where ",
                          local_size(*callers_), " are needed: make it on the operator's map"));
  }

 private:
  using Import = Tpetra::Import<typename Map::local_ordinal_type, typename Map::global_ordinal_type,
                                typename Map::node_type>;
  RCP<const Map> callers_;
  RCP<const Map> engines_;
  RCP<const Import> import_;
};

/// The routes of an operator's two kinds of vector.
template <class Map>
struct VectorLayout {
  Route<Map> domain;
  Route<Map> range;

  VectorLayout() = default;
  VectorLayout(const Communicator& comm, const RCP<const Map>& row_map,
               const RCP<const Map>& domain_map, const RCP<const Map>& range_map)
      : domain(comm, domain_map, diagonal_map(comm, row_map, domain_map)) {
    if (!have_same_ids(comm, *row_map, *range_map)) {
      throw InputError("the matrix's range map must have the same ids as its row map");
    }
    range = Route<Map>(comm, range_map, row_map);
  }

  const RCP<const Map>& rows() const { return range.engines(); }
  /// For b and x in A·x = b, or in Aᵀ·x = b.
  const Route<Map>& rhs(bool transposed) const { return transposed ? domain : range; }
  const Route<Map>& solution(bool transposed) const { return rhs(!transposed); }
};

/// Whether a column of X overlaps one of Y. Not collective.
template <class Vectors>
bool share_a_column(const Vectors& X, const Vectors& Y, Location location) {
  std::vector<const double*> starts(X.getNumVectors());
  for (std::size_t j = 0; j < starts.size(); ++j) starts[j] = read_column(X, j, location);
  for (std::size_t j = 0; j < Y.getNumVectors(); ++j) {
    const double* y = read_column(Y, j, location);
    const auto overlaps = [&](const double* x) {
      return std::less()(x, y + Y.getLocalLength()) && std::less()(y, x + X.getLocalLength());
    };
    if (std::any_of(starts.begin(), starts.end(), overlaps)) return true;
  }
  return false;
}

/// Collective: throws an InputError unless X and Y suit their routes and each other.
template <class Map>
void require_fit(const Communicator& comm, const MultiVector<Map>& X, const Route<Map>& from,
                 const MultiVector<Map>& Y, const Route<Map>& to) {
  comm.collectively([&] {
    from.require_fit(X, "the input vector");
    to.require_fit(Y, "the result vector");
    if (X.getNumVectors() == Y.getNumVectors()) return;
    throw InputError(text("the input has ", X.getNumVectors(), " columns and the result has ",
                          Y.getNumVectors(), ": give both the same number"));
  });
}

/// Calls work(inputs, results) with X and Y laid out for the engine. X and Y may overlap.
template <class Map, class Work>
void in_engine_layout(const Session& session, const MultiVector<Map>& X, const Route<Map>& from,
                      MultiVector<Map>& Y, const Route<Map>& to, const Work& work) {
  const Location location = location_for<Map>(session);
  require_fit(session.communicator(), X, from, Y, to);
  MultiVector<Map> inputs = from.inward(X);
  MultiVector<Map> results = to.inward(Y);
  if (share_a_column(inputs, results, location)) inputs = MultiVector<Map>(inputs, Teuchos::Copy);
  work(inputs, results);
  to.outward(results, Y);
}

/// The same, with work(x, y) for each column, on the engine's side.
template <class Map, class Work>
void for_each_column(const Session& session, const MultiVector<Map>& X, const Route<Map>& from,
                     MultiVector<Map>& Y, const Route<Map>& to, const Work& work) {
  const Location location = location_for<Map>(session);
  in_engine_layout(session, X, from, Y, to, [&](const auto& inputs, auto& results) {
    for (std::size_t j = 0; j < X.getNumVectors(); ++j) {
      work(read_column(inputs, j, location), write_column(results, j, location));
    }
  });
}

}  // namespace plinthos
