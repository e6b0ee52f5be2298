#include "io/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

#include "exec/error.hpp"

namespace plinthos::io {

namespace fs = std::filesystem;

namespace {

std::string failure(const std::string& path, int code) {
  return text("cannot write ", path, ": ", std::strerror(code));
}

/// A file that standard output is redirected to may hold a log, and must not be replaced.
bool is_stream(const std::string& path) {
  std::error_code error;
  return fs::is_other(path, error) || fs::equivalent(path, "/dev/stdout", error);
}

}  // namespace

void OutputFile::check_writable(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!fs::status_known(status)) throw InputError(failure(path, error.value()));
  if (fs::is_directory(status)) throw InputError(failure(path, EISDIR));
  const auto need = [&](const fs::path& place) {
    if (access(place.c_str(), W_OK) != 0) throw InputError(failure(path, errno));
  };
  if (fs::exists(status)) need(path);
  if (!is_stream(path)) need(fs::weakly_canonical(fs::absolute(path)).parent_path() / ".");
}

std::string OutputFile::draft_of(const std::string& path) {
  static const auto process = std::random_device()();
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  return target.parent_path() /
         text("plinthos-", std::hex, process, '-', fs::hash_value(target), ".part");
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  check_writable(path_);
  if (is_stream(path_)) {
    stream_ = std::fopen(path_.c_str(), "a");
  } else {
    const fs::path target = fs::weakly_canonical(path_);
    target_ = target;
    draft_ = draft_of(path_);
    stream_ = std::fopen(draft_.c_str(), "wx");
    std::error_code error;
    if (const fs::file_status old = fs::status(target, error); stream_ != nullptr && !error)
      fs::permissions(draft_, old.permissions(), error);
  }
  check(stream_ != nullptr);
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!draft_.empty()) std::remove(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  check(std::fwrite(bytes.data(), 1, bytes.size(), stream_) == bytes.size());
}

void OutputFile::commit() {
  check(std::fflush(stream_) == 0);
  if (!draft_.empty()) check(fsync(fileno(stream_)) == 0);
  check(std::fclose(std::exchange(stream_, nullptr)) == 0);
  if (!draft_.empty()) check(std::rename(draft_.c_str(), target_.c_str()) == 0);
  draft_.clear();
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) throw Error(failure(path_, errno));
}

}  // namespace plinthos::io
