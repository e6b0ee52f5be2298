#include "comm/communicator.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <iterator>
#include <string>
#include <utility>

#include "comm/environment.hpp"
#include "comm/wire.hpp"
#include "exec/error.hpp"

namespace plinthos {
namespace {

/// An exception that every rank is already throwing.
template <class Base>
struct Agreed : Base {
  using Base::Base;
};

/// ErrorData in a fixed number of bytes, for MPI to carry. A longer text is cut short.
struct SentError {
  SentError() = default;
  explicit SentError(const ErrorData& data) : code(data.code), place(data.place), rank(data.rank) {
    data.text.copy(text.data(), text.size() - 1);
    data.row_name.copy(row_name.data(), row_name.size() - 1);
  }

  ErrorCode code = ErrorCode::other;
  std::optional<ErrorPlace> place;
  std::optional<int> rank;
  std::array<char, 2048> text{};
  std::array<char, 128> row_name{};
};

MPI_Op operation(Reduction how) {
  if (how == Reduction::sum) return MPI_SUM;
  return how == Reduction::min ? MPI_MIN : MPI_MAX;
}

/// Calls post(offset, bytes, rank) on pieces that MPI's int counts can hold.
template <class Post>
void in_pieces(const Neighbours& neighbours, Size item_bytes, const Post& post) {
  constexpr Size piece = Size{1} << 30;
  for (const auto& [rank, begin, count] : neighbours) {
    const Size bytes = count * item_bytes;
    for (Size done = 0; done < bytes; done += piece)
      post(begin * item_bytes + done, static_cast<int>(std::min(piece, bytes - done)), rank);
  }
}

}  // namespace

Communicator::Communicator(MPI_Comm callers) {
  if (callers == MPI_COMM_NULL) return;
  if (!mpi_is_running()) {
    throw InputError("a communicator was given, but MPI is not running: call MPI_Init first");
  }
  check_mpi(MPI_Comm_size(callers, &size_), "MPI_Comm_size");
  if (size_ == 1) return;
  check_mpi(MPI_Comm_dup(callers, &comm_), "MPI_Comm_dup");
  check_mpi(MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN), "MPI_Comm_set_errhandler");
  check_mpi(MPI_Comm_rank(comm_, &rank_), "MPI_Comm_rank");
  wire_ = make_mpi_wire(comm_);
}

Communicator::Communicator(Communicator&& other) noexcept
    : comm_(std::exchange(other.comm_, MPI_COMM_NULL)),
      rank_(other.rank_),
      size_(other.size_),
      wire_(std::move(other.wire_)),
      transport_(std::move(other.transport_)),
      traffic_(other.traffic_) {}

Communicator::~Communicator() {
  if (comm_ != MPI_COMM_NULL && mpi_is_running()) MPI_Comm_free(&comm_);
}

void Communicator::collectively(const std::function<void()>& work) const {
  if (size_ == 1) return work();
  try {
    work();
  } catch (const Agreed<InputError>&) {
    throw;
  } catch (const Agreed<Error>&) {
    throw;
  } catch (const std::exception& failure) {
    withdraw(&failure);
  }
  checkpoint();
}

void Communicator::checkpoint() const {
  Ballot ballot;
  vote(ballot);
}

void Communicator::vote(Ballot& ballot) const {
  if (size_ == 1) return;
  ++traffic_.reductions;
  wire_->vote(ballot);
  throw_if_failed(ballot, nullptr);
}

/// Without a failure of its own, this rank has met a neighbour that has withdrawn.
void Communicator::withdraw(const std::exception* failure) const {
  Ballot ballot;
  if (failure != nullptr) ballot.first_failed = rank_;
  ++traffic_.reductions;
  wire_->withdraw(ballot);
  throw_if_failed(ballot, failure);
}

void Communicator::throw_if_failed(const Ballot& ballot, const std::exception* failure) const {
  const int first = ballot.first_failed;
  if (first == Ballot::nobody) return;
  SentError sent;
  if (failure != nullptr) sent = SentError(data_of(*failure));
  check_mpi(MPI_Bcast(&sent, sizeof sent, MPI_BYTE, first, comm_), "MPI_Bcast");
  ErrorData data{sent.code, sent.text.data(), sent.place, sent.row_name.data(),
                 sent.rank.value_or(first)};
  if (data.code == ErrorCode::input) throw Agreed<InputError>(std::move(data));
  throw Agreed<Error>(std::move(data));
}

double Communicator::reduce(double value, Reduction how) const {
  Ballot ballot{Ballot::nobody, how, 0, {value}};
  vote(ballot);
  return ballot.reals[0];
}

std::int64_t Communicator::reduce(std::int64_t value, Reduction how) const {
  Ballot ballot{Ballot::nobody, how, value};
  vote(ballot);
  return ballot.whole;
}

std::vector<double> Communicator::reduce(std::vector<double> values, Reduction how) const {
  // The largest of a number and a NaN depends on their order, so the ranks might disagree.
  for (double& value : values)
    value = how == Reduction::max && std::isnan(value) ? HUGE_VAL : value;
  const auto count = static_cast<int>(values.size());
  Ballot ballot{Ballot::nobody, how};
  if (count <= Ballot::capacity) {
    std::copy(values.begin(), values.end(), ballot.reals.begin());
    vote(ballot);
    std::copy_n(ballot.reals.begin(), count, values.begin());
  } else if (size_ > 1) {
    vote(ballot);
    ++traffic_.reductions;
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, values.data(), count, MPI_DOUBLE, operation(how), comm_),
              "MPI_Allreduce");
  }
  return values;
}

void Communicator::sum_in_place(double* values, int count) const {
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, comm_),
            "MPI_Allreduce");
}

std::vector<Size> Communicator::all_gather_sizes(Size mine) const {
  std::vector<Size> all(size_, mine);
  if (size_ == 1) return all;
  checkpoint();
  ++traffic_.reductions;
  wire_->all_gather(mine, all);
  return all;
}

void Communicator::all_gather_bytes(const void* mine, void* all,
                                    const std::vector<Size>& bytes) const {
  if (size_ == 1) {
    std::copy_n(static_cast<const char*>(mine), bytes[0], static_cast<char*>(all));
    return;
  }
  std::vector<int> counts(size_);
  std::vector<int> starts(size_);
  Size total = 0;
  for (int r = 0; r < size_; ++r) {
    starts[r] = static_cast<int>(total);
    counts[r] = static_cast<int>(bytes[r]);
    total += bytes[r];
  }
  if (total > INT_MAX) {
    throw InputError(text("cannot replicate ", total, " bytes on every rank: the limit is 2 GiB"));
  }
  checkpoint();
  ++traffic_.reductions;
  check_mpi(MPI_Allgatherv(mine, counts[rank_], MPI_BYTE, all, counts.data(), starts.data(),
                           MPI_BYTE, comm_),
            "MPI_Allgatherv");
}

Communicator::Senders Communicator::find_senders(const Neighbours& receivers) const {
  if (size_ == 1) return {receivers, !receivers.empty()};
  Ballot ballot{Ballot::nobody, Reduction::max, receivers.empty() ? 0 : 1};
  ++traffic_.reductions;
  traffic_.messages += static_cast<Size>(receivers.size());
  Neighbours senders = wire_->introduce(receivers, ballot);
  throw_if_failed(ballot, nullptr);
  std::sort(senders.begin(), senders.end(),
            [](const Neighbour& a, const Neighbour& b) { return a.rank < b.rank; });
  Size items = 0;
  for (Neighbour& sender : senders) {
    sender.begin = static_cast<Index>(items);
    items += sender.count;
  }
  if (items > INT_MAX)
    throw InputError(text("a rank cannot take ", items, " items from others: use more ranks"));
  return {std::move(senders), ballot.whole != 0};
}

void Communicator::among_neighbours(const Exchange& exchange,
                                    const std::function<void(const Exchange&)>& carry) const {
  std::vector<int> ranks;
  for (const Neighbours* side : {&exchange.receivers, &exchange.senders}) {
    for (const Neighbour& other : *side) ranks.push_back(other.rank);
  }
  if (ranks.empty()) return;
  std::sort(ranks.begin(), ranks.end());
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  traffic_.messages += static_cast<Size>(ranks.size());
  const std::vector<int> withdrawn = wire_->greet(ranks);
  if (withdrawn.empty()) return carry(exchange);
  const auto present = [&](const Neighbours& all) {
    Neighbours kept;
    std::copy_if(all.begin(), all.end(), std::back_inserter(kept), [&](const Neighbour& other) {
      return !std::binary_search(withdrawn.begin(), withdrawn.end(), other.rank);
    });
    return kept;
  };
  carry({present(exchange.receivers), exchange.from, present(exchange.senders), exchange.to,
         exchange.item_bytes});
  withdraw(nullptr);
}

void Communicator::exchange(const Exchange& exchange) const {
  if (size_ == 1) {
    std::copy_n(static_cast<const char*>(exchange.from), exchange.outgoing_bytes(),
                static_cast<char*>(exchange.to));
    return;
  }
  among_neighbours(exchange, [this](const Exchange& part) {
    count(part);
    start(part);
    finish();
  });
}

void Communicator::count(const Exchange& exchange) const {
  ++traffic_.exchanges;
  traffic_.bytes += exchange.outgoing_bytes();
  for (const Neighbour& receiver : exchange.receivers)
    traffic_.messages += receiver.count > 0 ? 1 : 0;
}

void Communicator::start(const Exchange& exchange) const {
  in_pieces(exchange.senders, exchange.item_bytes, [&](Size offset, int bytes, int rank) {
    check_mpi(MPI_Irecv(static_cast<char*>(exchange.to) + offset, bytes, MPI_BYTE, rank, 0, comm_,
                        &requests_.emplace_back()),
              "MPI_Irecv");
  });
  in_pieces(exchange.receivers, exchange.item_bytes, [&](Size offset, int bytes, int rank) {
    check_mpi(MPI_Isend(static_cast<const char*>(exchange.from) + offset, bytes, MPI_BYTE, rank, 0,
                        comm_, &requests_.emplace_back()),
              "MPI_Isend");
  });
}

void Communicator::finish() const {
  if (requests_.empty()) return;
  const int code =
      MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
  check_mpi(code, "MPI_Waitall");
}

}  // namespace plinthos
