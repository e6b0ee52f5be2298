// An error is the same data on every rank.
#include "comm/communicator.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

/// What this rank catches when the last one throws `error`.
template <class Caught, class Thrown>
Caught caught_from_last_rank(const Thrown& error) {
  const Communicator ranks(MPI_COMM_WORLD);
  try {
    ranks.collectively([&] {
      if (ranks.rank() == ranks.size() - 1) throw error;
    });
  } catch (const Caught& caught) {
    return caught;
  }
  return Caught("nothing was thrown");
}

TEST(Errors, KeepTheirObjectAndRowBetweenRanks) {
  const Communicator ranks(MPI_COMM_WORLD);
  const GlobalIndex row = GlobalIndex{1} << 40;
  const auto error = caught_from_last_rank<InputError>(
      InputError({ErrorObject::coordinates, row}, "{row} is bad"));
  EXPECT_EQ(error.data().code, ErrorCode::input);
  EXPECT_EQ(error.data().place.value_or(ErrorPlace{}).object, ErrorObject::coordinates);
  EXPECT_EQ(error.data().place.value_or(ErrorPlace{}).row, row);
  EXPECT_EQ(error.data().rank.value_or(0), ranks.size() - 1);
  EXPECT_EQ(error.what(), text("row ", row, " is bad",
                               ranks.size() > 1 ? text(" (on rank ", ranks.size() - 1, ")") : ""));
}

TEST(Errors, KeepTheirCodeBetweenRanksWhateverTheySay) {
  for (const ErrorCode code :
       {ErrorCode::out_of_memory, ErrorCode::cuda, ErrorCode::mpi, ErrorCode::other})
    EXPECT_EQ(caught_from_last_rank<Error>(Error(code, "out of CUDA")).data().code, code);
}

TEST(Errors, AFailedNewIsOutOfMemoryOnEveryRank) {
  const Communicator ranks(MPI_COMM_WORLD);
  ErrorCode code = ErrorCode::other;
  try {
    ranks.collectively([&] {
      if (ranks.rank() == 0) throw std::bad_alloc();
    });
  } catch (const std::exception& error) {
    code = data_of(error).code;
  }
  EXPECT_EQ(code, ErrorCode::out_of_memory);
}

}  // namespace
}  // namespace plinthos::test
