// HDF5's C interface, with its errors as exceptions.
#pragma once

#include <hdf5.h>

#include <cerrno>
#include <mutex>
#include <string>
#include <system_error>
#include <utility>

#include "solver/output/files.hpp"
#include "solver/output/formats.hpp"

namespace stencilsim::hdf5 {

/// Hold this lock around all HDF5 calls: the high-level library is never thread-safe, and the core only in
/// some builds.
[[nodiscard]] inline std::unique_lock<std::mutex> lock_library() {
  static std::mutex library;
  std::unique_lock lock(library);
  // After a failed write, the library's own clean-up at exit crashes.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  errno = 0;
  return lock;
}

template <class Status>
Status checked(Status status) {
  if (status >= 0) return status;
  throw OutputError(errno != 0 ? std::generic_category().message(errno) : "the HDF5 library failed");
}

class Handle {
 public:
  Handle(hid_t id, herr_t (*closer)(hid_t)) : id_(checked(id)), closer_(closer) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)), closer_(other.closer_) {}
  Handle& operator=(Handle&&) = delete;
  ~Handle() {
    if (id_ >= 0) closer_(id_);
  }

  operator hid_t() const { return id_; }

  /// Files and datasets write on closing, so that must be checked.
  void close() { checked(closer_(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_;
  herr_t (*closer_)(hid_t);
};

inline hid_t type_of(Precision precision) {
  return precision == Precision::float32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

/// Turns HDF5's file locks off: the folder has its own lock, and cluster file systems often have none.
inline Handle unlocked_access() {
  Handle access(H5Pcreate(H5P_FILE_ACCESS), H5Pclose);
  checked(H5Pset_file_locking(access, false, true));
  return access;
}

/// Like stencilsim::write_whole(), under the library's lock.
inline void write_whole(const Destination& destination,
                        const std::function<void(const std::filesystem::path&)>& write) {
  stencilsim::write_whole(destination, [&](const std::filesystem::path& temporary) {
    const auto lock = lock_library();
    try {
      write(temporary);
    } catch (const OutputError& cause) {
      throw OutputError("cannot write " + destination.shown.string() + ": " + cause.what());
    }
  });
}

}  // namespace stencilsim::hdf5
