#include "io/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "exec/error.hpp"

namespace plinthos::io {

namespace fs = std::filesystem;

namespace {

std::string failure(const std::string& path, int code) {
  return text("cannot write ", path, ": ", std::strerror(code));
}

}  // namespace

void OutputFile::check_writable(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_directory(status)) throw InputError(failure(path, EISDIR));
  const fs::path needed = fs::exists(status) ? fs::path(path) : fs::absolute(path).parent_path();
  if (access(needed.c_str(), W_OK) != 0) throw InputError(failure(path, errno));
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  check_writable(path_);
  if (fs::is_other(path_)) {
    stream_ = std::fopen(path_.c_str(), "w");
  } else {
    target_ = fs::weakly_canonical(path_);
    draft_ = text(target_, '.', getpid(), ".part");
    stream_ = std::fopen(draft_.c_str(), "wx");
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
