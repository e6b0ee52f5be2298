// Some of a vector's unknowns, numbered and distributed by themselves, and the submatrices that
// such subsets cut out.
#pragma once

#include "exec/primitives.hpp"
#include "sparse/matrix.hpp"

namespace plinthos::PLINTHOS_BACKEND {

/// New global numbers for this rank's unknowns, and −1 for those that are left out.
struct Renumbering {
  Array<GlobalIndex> numbers;
  Partition partition;  ///< of the new numbers
  /// Whether all stay on their ranks and in their order.
  bool keeps_places = true;
};

/// Collective: counts the unknowns i with is_member(i), in their order.
template <class IsMember>
Renumbering number_members(const Exec& exec, const Partition& whole, const IsMember& is_member) {
  const Index count = whole.owned();
  Array<Index> places(exec, Size{count} + 1);
  Index* place = places.data();
  for_each(exec, "flag", count, [=] PLINTHOS_DEVICE(Index i) { place[i] = is_member(i) ? 1 : 0; });
  Renumbering result{Array<GlobalIndex>(exec, count),
                     Partition(whole.comm(), counts_to_offsets(exec, places))};
  for_each(exec, "number members", count,
           [=, first = result.partition.first(), to = result.numbers.data()] PLINTHOS_DEVICE(
               Index i) { to[i] = place[i] < place[i + 1] ? first + place[i] : -1; });
  return result;
}

/// Every call is collective.
class Subset {
 public:
  Subset(const Exec& exec, const Partition& whole, Renumbering renumbering);

  const Partition& partition() const { return renumbering_.partition; }
  Index size() const { return partition().owned(); }
  const Renumbering& renumbering() const { return renumbering_; }
  /// The unknown of the whole that each owned member is.
  const Localized& members() const { return members_; }

  /// The members' items of the whole, `width` an unknown.
  Array<double> part_of(const Exec& exec, const Array<double>& whole, int width = 1) const;

  /// For the solve phase. `scatter` leaves the other unknowns of the whole as they are.
  void gather(const Exec& exec, const double* whole, double* part) const;
  void scatter(const Exec& exec, const double* part, double* whole) const;

 private:
  Renumbering renumbering_;
  Localized places_;  ///< the member that each owned unknown of the whole is, or −1
  Localized members_;
};

/// Collective: those rows and columns of a matrix of scalars, in the subsets' own numberings.
Matrix submatrix(const Exec& exec, const Matrix& A, const Subset& rows, const Subset& columns);

}  // namespace plinthos::PLINTHOS_BACKEND
