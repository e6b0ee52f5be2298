// The handler that prints the stack when the program crashes.
#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>
#include <utility>

#include "amgx_c.h"

namespace {

constexpr std::array<int, 5> crashes = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
std::mutex actions_mutex;
std::array<struct sigaction, crashes.size()> earlier_actions;
bool handles_crashes = false;

void restore_actions() {
  for (std::size_t k = 0; k < crashes.size(); ++k)
    sigaction(crashes[k], &earlier_actions[k], nullptr);
}

void print_stack(int signal) {
  std::array<void*, 64> frames{};
  restore_actions();
  backtrace_symbols_fd(frames.data(), backtrace(frames.data(), frames.size()), STDERR_FILENO);
  std::raise(signal);
}

}  // namespace

AMGX_RC AMGX_install_signal_handler() {
  const std::lock_guard lock(actions_mutex);
  if (std::exchange(handles_crashes, true)) return AMGX_RC_OK;
  void* frame = nullptr;
  backtrace(&frame, 1);  // its first call allocates, which a handler must not
  struct sigaction action {};
  action.sa_handler = print_stack;
  for (std::size_t k = 0; k < crashes.size(); ++k)
    sigaction(crashes[k], &action, &earlier_actions[k]);
  return AMGX_RC_OK;
}

AMGX_RC AMGX_reset_signal_handler() {
  const std::lock_guard lock(actions_mutex);
  if (std::exchange(handles_crashes, false)) restore_actions();
  return AMGX_RC_OK;
}
