#include "io/input_file.hpp"

#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "exec/error.hpp"

namespace plinthos::io {
namespace {

/// No data shrinks by more than this factor under gzip's method.
constexpr Size best_compression = 1032;

thread_local ReadObserver::Callback observer;

}  // namespace

InputFile::InputFile(std::string path)
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rbe"), gzclose) {
  if (!file_) throw InputError(text("cannot open ", path_, ": ", std::strerror(errno)));
  std::error_code error;
  const auto size = static_cast<Size>(std::filesystem::file_size(path_, error));
  if (!error) stored_bytes_ = size;
}

Size InputFile::read(char* bytes, Size count) {
  const auto given = static_cast<Size>(gzfread(bytes, 1, count, file_.get()));
  int status = Z_OK;
  const char* const cause = gzerror(file_.get(), &status);  // it starts with the path
  if (status == Z_ERRNO) throw InputError(text("cannot read ", cause));
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status != Z_OK) throw InputError(text(cause, "; the gzip file is damaged or cut off"));
  if (observer && stored_bytes_.value_or(0) > 0) {
    observer(path_,
             static_cast<double>(gzoffset(file_.get())) / static_cast<double>(*stored_bytes_));
  }
  return given;
}

bool InputFile::is_compressed() const {
  return gzdirect(file_.get()) == 0;
}

std::optional<Size> InputFile::most_bytes() const {
  if (!stored_bytes_) return {};
  return *stored_bytes_ * (is_compressed() ? best_compression : 1);
}

ReadObserver::ReadObserver(Callback callback) {
  observer = std::move(callback);
}

ReadObserver::~ReadObserver() {
  observer = nullptr;
}

}  // namespace plinthos::io
