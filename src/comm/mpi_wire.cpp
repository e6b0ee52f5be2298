#include <algorithm>

#include "comm/environment.hpp"
#include "comm/wire.hpp"

#define PLINTHOS_MPI(call, ...) check_mpi(call(__VA_ARGS__), #call)

namespace plinthos {
namespace {

template <class T>
T combined(T a, T b, Reduction how) {
  if (how == Reduction::sum) return a + b;
  return how == Reduction::min ? std::min(a, b) : std::max(a, b);
}

// NOLINTNEXTLINE(readability-non-const-parameter)
void combine_ballots(void* from, void* into, int* count, MPI_Datatype* /*type*/) {
  for (int k = 0; k < *count; ++k) {
    const Ballot& other = static_cast<const Ballot*>(from)[k];
    Ballot& ballot = static_cast<Ballot*>(into)[k];
    ballot.first_failed = std::min(ballot.first_failed, other.first_failed);
    ballot.whole = combined(ballot.whole, other.whole, ballot.how);
    for (int e = 0; e < Ballot::capacity; ++e)
      ballot.reals[e] = combined(ballot.reals[e], other.reals[e], ballot.how);
  }
}

class MpiWire : public Wire {
 public:
  explicit MpiWire(MPI_Comm comm) : comm_(comm) {
    PLINTHOS_MPI(MPI_Type_contiguous, sizeof(Ballot) / 8, MPI_INT64_T, &ballot_type_);
    PLINTHOS_MPI(MPI_Type_commit, &ballot_type_);
    PLINTHOS_MPI(MPI_Op_create, combine_ballots, /*commute=*/1, &combination_);
  }

  ~MpiWire() override {
    if (!mpi_is_running()) return;
    MPI_Op_free(&combination_);
    MPI_Type_free(&ballot_type_);
  }

  void vote(Ballot& ballot) override {
    cast(ballot);
    PLINTHOS_MPI(MPI_Wait, &count_, MPI_STATUS_IGNORE);
    ++votes_;
  }

  void withdraw(Ballot& ballot) override {
    cast(ballot);
    while (!is_counted()) {
      take(introduction);
      if (const std::optional<Neighbour> other = take(greeting))
        PLINTHOS_MPI(MPI_Send, &turned_away, 1, MPI_INT, other->rank, tag(greeting), comm_);
    }
  }

  // The non-blocking consensus of Hoefler, Siebert and Lumsdaine: a rank votes once its synchronous
  // sends have been taken, so when the vote ends no message is under way.
  Neighbours introduce(const Neighbours& others, Ballot& ballot) override {
    std::vector<MPI_Request> sends(others.size());
    for (std::size_t k = 0; k < others.size(); ++k) {
      PLINTHOS_MPI(MPI_Issend, &others[k].count, 1, MPI_INT, others[k].rank, tag(introduction),
                   comm_, &sends[k]);
    }
    Neighbours callers;
    const auto listen = [&] {
      while (const std::optional<Neighbour> caller = take(introduction)) callers.push_back(*caller);
    };
    for (int are_taken = 0; are_taken == 0; listen()) {
      PLINTHOS_MPI(MPI_Testall, static_cast<int>(sends.size()), sends.data(), &are_taken,
                   MPI_STATUSES_IGNORE);
    }
    cast(ballot);
    while (!is_counted()) listen();
    return callers;
  }

  std::vector<int> greet(const std::vector<int>& ranks) override {
    std::vector<int> answers(ranks.size());
    std::vector<MPI_Request> requests(2 * ranks.size());
    for (std::size_t k = 0; k < ranks.size(); ++k) {
      PLINTHOS_MPI(MPI_Irecv, &answers[k], 1, MPI_INT, ranks[k], tag(greeting), comm_,
                   &requests[2 * k]);
      PLINTHOS_MPI(MPI_Isend, &ready, 1, MPI_INT, ranks[k], tag(greeting), comm_,
                   &requests[2 * k + 1]);
    }
    PLINTHOS_MPI(MPI_Waitall, static_cast<int>(requests.size()), requests.data(),
                 MPI_STATUSES_IGNORE);
    std::vector<int> withdrawn;
    for (std::size_t k = 0; k < ranks.size(); ++k) {
      if (answers[k] == turned_away) withdrawn.push_back(ranks[k]);
    }
    return withdrawn;
  }

  void all_gather(Size mine, std::vector<Size>& all) override {
    PLINTHOS_MPI(MPI_Allgather, &mine, 1, MPI_INT64_T, all.data(), 1, MPI_INT64_T, comm_);
  }

 private:
  enum Subject { greeting = 1, introduction = 3 };  // data travels under tag 0
  static constexpr int ready = 1;
  static constexpr int turned_away = 0;

  /// A rank may be one vote ahead of another, which must not yet take its messages.
  int tag(Subject subject) const { return subject + static_cast<int>(votes_ % 2); }

  void cast(Ballot& ballot) {
    PLINTHOS_MPI(MPI_Iallreduce, MPI_IN_PLACE, &ballot, 1, ballot_type_, combination_, comm_,
                 &count_);
  }

  bool is_counted() {
    int is_done = 0;
    PLINTHOS_MPI(MPI_Test, &count_, &is_done, MPI_STATUS_IGNORE);
    votes_ += is_done != 0 ? 1 : 0;
    return is_done != 0;
  }

  /// A message that has come from any rank, with its number as the count.
  std::optional<Neighbour> take(Subject subject) {
    int has_come = 0;
    MPI_Status status;
    PLINTHOS_MPI(MPI_Iprobe, MPI_ANY_SOURCE, tag(subject), comm_, &has_come, &status);
    if (has_come == 0) return {};
    Neighbour sender{status.MPI_SOURCE, 0, 0};
    PLINTHOS_MPI(MPI_Recv, &sender.count, 1, MPI_INT, sender.rank, tag(subject), comm_,
                 MPI_STATUS_IGNORE);
    return sender;
  }

  MPI_Comm comm_;
  MPI_Datatype ballot_type_ = MPI_DATATYPE_NULL;
  MPI_Op combination_ = MPI_OP_NULL;
  MPI_Request count_ = MPI_REQUEST_NULL;  ///< of the vote under way
  Size votes_ = 0;
};

}  // namespace

std::unique_ptr<Wire> make_mpi_wire(MPI_Comm comm) {
  return std::make_unique<MpiWire>(comm);
}

}  // namespace plinthos
