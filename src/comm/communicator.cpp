#include "comm/communicator.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <string>
#include <utility>

#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include "comm/environment.hpp"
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

/// Calls post(data, bytes) on pieces that MPI's int counts can hold.
template <class Post>
void in_pieces(const Message& message, const Post& post) {
  constexpr Size piece = Size{1} << 30;
  for (Size done = 0; done < message.bytes; done += piece) {
    post(static_cast<char*>(message.data) + done,
         static_cast<int>(std::min(piece, message.bytes - done)));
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
}

Communicator::Communicator(Communicator&& other) noexcept
    : comm_(std::exchange(other.comm_, MPI_COMM_NULL)),
      rank_(other.rank_),
      size_(other.size_),
      traffic_(other.traffic_) {}

Communicator::~Communicator() {
  if (comm_ != MPI_COMM_NULL && mpi_is_running()) MPI_Comm_free(&comm_);
}

bool Communicator::is_cuda_aware() {
#if defined(OMPI_HAVE_MPI_EXT_CUDA) && OMPI_HAVE_MPI_EXT_CUDA
  if (!mpi_is_running() || MPIX_Query_cuda_support() == 0) return false;
  // Open MPI 4 answers for how it was built, even where this setting has switched the support off.
  static const bool is_switched_on = read_mpi_flag("opal_cuda_support").value_or(true);
  return is_switched_on;
#else
  return false;
#endif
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
    agree(&failure);
  }
  checkpoint();
}

void Communicator::checkpoint() const {
  agree(nullptr);
}

void Communicator::agree(const std::exception* failure) const {
  int first = failure != nullptr ? rank_ : size_;
  all_reduce(&first, 1, MPI_INT, Reduction::min);
  if (first == size_) return;
  SentError sent;
  if (failure != nullptr) sent = SentError(data_of(*failure));
  check_mpi(MPI_Bcast(&sent, sizeof sent, MPI_BYTE, first, comm_), "MPI_Bcast");
  ErrorData data{sent.code, sent.text.data(), sent.place, sent.row_name.data(),
                 sent.rank.value_or(first)};
  if (data.code == ErrorCode::input) throw Agreed<InputError>(std::move(data));
  throw Agreed<Error>(std::move(data));
}

void Communicator::all_reduce(void* values, int count, MPI_Datatype type, Reduction how) const {
  if (size_ == 1) return;
  ++traffic_.reductions;
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, values, count, type, operation(how), comm_),
            "MPI_Allreduce");
}

double Communicator::reduce(double value, Reduction how) const {
  checkpoint();
  all_reduce(&value, 1, MPI_DOUBLE, how);
  return value;
}

std::int64_t Communicator::reduce(std::int64_t value, Reduction how) const {
  checkpoint();
  all_reduce(&value, 1, MPI_INT64_T, how);
  return value;
}

std::vector<double> Communicator::reduce(std::vector<double> values, Reduction how) const {
  // MPI leaves the largest of a number and a NaN open, so the ranks might disagree.
  for (double& value : values)
    value = how == Reduction::max && std::isnan(value) ? HUGE_VAL : value;
  checkpoint();
  all_reduce(values.data(), static_cast<int>(values.size()), MPI_DOUBLE, how);
  return values;
}

void Communicator::sum_in_place(double* values, int count) const {
  all_reduce(values, count, MPI_DOUBLE, Reduction::sum);
}

std::vector<Size> Communicator::all_gather_sizes(Size mine) const {
  std::vector<Size> all(size_, mine);
  if (size_ == 1) return all;
  checkpoint();
  ++traffic_.reductions;
  check_mpi(MPI_Allgather(&mine, 1, MPI_INT64_T, all.data(), 1, MPI_INT64_T, comm_),
            "MPI_Allgather");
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

std::vector<Size> Communicator::all_to_all(const std::vector<Size>& counts) const {
  std::vector<Size> theirs = counts;
  if (size_ == 1) return theirs;
  checkpoint();
  ++traffic_.reductions;
  check_mpi(MPI_Alltoall(counts.data(), 1, MPI_INT64_T, theirs.data(), 1, MPI_INT64_T, comm_),
            "MPI_Alltoall");
  return theirs;
}

void Communicator::exchange(const std::vector<Message>& sends,
                            const std::vector<Message>& receives) const {
  checkpoint();
  start(sends, receives);
  finish();
}

void Communicator::start(const std::vector<Message>& sends,
                         const std::vector<Message>& receives) const {
  for (const Message& message : receives) {
    in_pieces(message, [&](void* data, int bytes) {
      check_mpi(MPI_Irecv(data, bytes, MPI_BYTE, message.rank, 0, comm_, &requests_.emplace_back()),
                "MPI_Irecv");
    });
  }
  for (const Message& message : sends) {
    in_pieces(message, [&](void* data, int bytes) {
      ++traffic_.messages;
      traffic_.bytes += bytes;
      check_mpi(MPI_Isend(data, bytes, MPI_BYTE, message.rank, 0, comm_, &requests_.emplace_back()),
                "MPI_Isend");
    });
  }
}

void Communicator::finish() const {
  if (requests_.empty()) return;
  const int code =
      MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
  check_mpi(code, "MPI_Waitall");
}

}  // namespace plinthos
