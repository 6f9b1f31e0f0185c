#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "kernels/core/device.hpp"

namespace stencilsim {

/// An array on a device, zeroed at first.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Device& device, std::size_t size, Memory memory = Memory::device)
      : memory_(size == 0 ? nullptr : static_cast<T*>(device.allocate(size * sizeof(T), memory)),
                Release{&device}),
        size_(size) {}
  Buffer(Device& device, const std::vector<T>& values) : Buffer(device, values.size()) { upload(values); }

  [[nodiscard]] T* data() const { return memory_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }

  void upload(std::span<const T> values, std::size_t first = 0) {
    if (reaches(first, values.size())) device().upload(data() + first, values.data(), values.size_bytes());
  }
  void download(std::span<T> values, std::size_t first = 0) const {
    if (reaches(first, values.size())) device().download(values.data(), data() + first, values.size_bytes());
  }
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(size_);
    download(values);
    return values;
  }

 private:
  struct Release {
    Device* device;
    void operator()(T* memory) const { device->release(memory); }
  };

  [[nodiscard]] Device& device() const { return *memory_.get_deleter().device; }
  [[nodiscard]] bool reaches(std::size_t first, std::size_t count) const {
    if (first + count > size_) throw std::out_of_range("a copy runs past the end of a device buffer");
    return count > 0;
  }

  std::unique_ptr<T, Release> memory_{nullptr, Release{nullptr}};
  std::size_t size_ = 0;
};

}  // namespace stencilsim
