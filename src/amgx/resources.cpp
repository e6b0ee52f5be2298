#include "amgx/resources.hpp"

#include "amgx/device.hpp"
#include "exec/gpu.hpp"

namespace plinthos::amgx {

Mode::Mode(AMGX_Mode mode)
    : is_on_device(AMGX_GET_MODE_VAL(AMGX_MemorySpace, mode) == AMGX_device),
      has_float_vectors(mode == AMGX_mode_dFFI || mode == AMGX_mode_hFFI),
      has_float_matrix(has_float_vectors || mode == AMGX_mode_dDFI || mode == AMGX_mode_hDFI) {
  if (!has_float_matrix && mode != AMGX_mode_dDDI && mode != AMGX_mode_hDDI) {
    throw Refusal(AMGX_RC_BAD_MODE, text("mode ", static_cast<int>(mode),
                                         " is none of dDDI, dDFI, dFFI, hDDI, hDFI and hFFI"));
  }
}

Resources::Resources(Config config, MPI_Comm comm, std::optional<int> device)
    : config_(std::move(config)),
      device_(device),
      ranks_(comm),
      has_gpu_(!ranks_.any(find_gpu_obstacle().has_value())) {
  ranks_.collectively([&] {
    if (device_) select_device(*device_);
  });
}

std::unique_ptr<Session> Resources::new_session(const Mode& mode, bool is_distributed) const {
  const bool is_on_gpu = mode.is_on_device && has_gpu_;
  if (mode.is_on_device && !has_gpu_ && ranks_.rank() == 0)
    warn_of(find_gpu_obstacle().value_or(GpuObstacle{"another rank has none", true}));
  if (is_on_gpu && device_) select_device(*device_);
  return std::make_unique<Session>(is_distributed ? mpi() : MPI_COMM_NULL,
                                   is_on_gpu ? Backend::cuda : Backend::host);
}

std::shared_ptr<Session> Resources::memory(const Mode& mode) {
  std::shared_ptr<Session>& session = memory_[mode.is_on_device];
  if (!session) session = new_session(mode, false);
  return session;
}

HostArray<double> Resident::reals_to_host(const void* reals, Size count, bool are_floats) const {
  if (!are_floats) return to_host(static_cast<const double*>(reals), count);
  const HostArray<float> floats = to_host(static_cast<const float*>(reals), count);
  return {floats.begin(), floats.end()};
}

void check_block(int height, int width) {
  if (height == width && 1 <= height && height <= largest_block_size) return;
  throw Refusal(height < 1 || width < 1 ? AMGX_RC_BAD_PARAMETERS : AMGX_RC_NOT_SUPPORTED_BLOCKSIZE,
                text("the blocks are ", height, " x ", width, ", but must be square, of size 1 to ",
                     largest_block_size));
}

}  // namespace plinthos::amgx
