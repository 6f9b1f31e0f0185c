#include "app/devices.hpp"

#include <fmt/format.h>

#include <charconv>

#include "kernels/dispatch.hpp"
#include "solver/case/diagnostics.hpp"
#include "solver/case/words.hpp"

namespace stencilsim::app {

DeviceChoice parse_device(const std::string& text) {
  const std::string name = lower_case(text);
  if (name == "auto") return {};
  if (name == "cpu") return {DeviceKind::cpu};
  if (name == "cuda") return {DeviceKind::cuda};
  if (name == "reference") return {DeviceKind::reference};
  if (constexpr std::string_view prefix = "cuda:"; name.starts_with(prefix)) {
    int gpu = -1;
    const char* end = name.data() + name.size();
    if (std::from_chars(name.data() + prefix.size(), end, gpu).ptr == end && gpu >= 0)
      return {DeviceKind::cuda, gpu};
  }
  throw InputError({}, fmt::format("--device cannot be {}; expected auto, cpu, cuda, cuda:N or reference",
                                   in_quotes(text)));
}

std::unique_ptr<Device> open_chosen(const DeviceChoice& choice, int threads,
                                    const std::function<void(const std::string&)>& note) {
  const DeviceOptions options{.threads = threads};
  if (choice.kind) return open_device(*choice.kind, options, choice.gpu);
  try {
    return open_device(DeviceKind::cuda, options);
  } catch (const DeviceError& no_gpu) {
    note(fmt::format("using the CPU, since {}", no_gpu.what()));
    return open_device(DeviceKind::cpu, options);
  }
}

}  // namespace stencilsim::app
