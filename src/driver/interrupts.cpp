#include "driver/interrupts.hpp"

#include <unistd.h>

#include <csignal>

#include "io/output_file.hpp"

namespace plinthos::driver {
namespace {

/// Never destroyed: a signal may come while the process exits.
std::vector<std::string>* const drafts = new std::vector<std::string>;

void remove_drafts_and_end(int signal) {
  for (const std::string& draft : *drafts) unlink(draft.c_str());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void remove_drafts_on_interrupt(const std::vector<std::string>& outputs) {
  for (const std::string& output : outputs) drafts->push_back(io::OutputFile::draft_of(output));
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU, SIGXFSZ}) {
    struct sigaction old {};
    sigaction(signal, nullptr, &old);
    if (old.sa_handler != SIG_IGN) std::signal(signal, remove_drafts_and_end);
  }
}

}  // namespace plinthos::driver
