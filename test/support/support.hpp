// What every test program shares. Its main() starts MPI.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "exec/error.hpp"
#include "exec/types.hpp"

namespace plinthos::test {

/// The back end that this run tests: Backend::host or Backend::cuda.
Backend backend();

/// NCCL refuses ranks on one GPU, unless each claims a host of its own. They then talk over
/// loopback.
void let_nccl_share_a_gpu();

/// The folder that PLINTHOS_TEST_DATA names, or "" without one.
std::string data_folder();

/// Success if `work` throws an InputError whose message holds `expected`.
template <class Work>
testing::AssertionResult refuses(const Work& work, const std::string& expected) {
  try {
    work();
  } catch (const InputError& error) {
    const std::string message = error.what();
    if (message.find(expected) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "refused with: " << message;
  }
  return testing::AssertionFailure() << "not refused";
}

}  // namespace plinthos::test

#define PLINTHOS_NEEDS_DATA() \
  if (plinthos::test::data_folder().empty()) GTEST_SKIP() << "PLINTHOS_TEST_DATA is not set"
