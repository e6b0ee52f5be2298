// The few calls by which the ranks' hosts agree. Each lets a rank that has failed be noticed.
#pragma once

#include <array>
#include <climits>
#include <memory>
#include <vector>

#include "comm/communicator.hpp"

namespace plinthos {

/// What every agreement carries. Its size is fixed, because a rank that has failed takes part
/// without knowing which reduction the others have come to.
struct Ballot {
  static constexpr int capacity = 47;
  static constexpr int nobody = INT_MAX;

  int first_failed = nobody;  ///< the lowest rank that has thrown
  Reduction how = Reduction::sum;
  std::int64_t whole = 0;
  std::array<double, capacity> reals{};
};

class Wire {
 public:
  virtual ~Wire() = default;

  /// Collective: combines all ranks' ballots.
  virtual void vote(Ballot& ballot) = 0;
  /// The same, for a rank that cannot go on. Meanwhile it turns away those that greet it.
  virtual void withdraw(Ballot& ballot) = 0;
  /// A vote that also tells each of these ranks its count. Returns those that told this one theirs,
  /// in any order and without a `begin`.
  virtual Neighbours introduce(const Neighbours& others, Ballot& ballot) = 0;
  /// Each of these ranks must greet this one too. Returns those that have withdrawn instead.
  virtual std::vector<int> greet(const std::vector<int>& ranks) = 0;
  /// Collective, right after a vote: every rank's item.
  virtual void all_gather(Size mine, std::vector<Size>& all) = 0;
};

/// The communicator must outlive the wire, and have more than one rank.
std::unique_ptr<Wire> make_mpi_wire(MPI_Comm comm);

}  // namespace plinthos
