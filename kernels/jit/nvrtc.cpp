#include "kernels/jit/nvrtc.hpp"

#include <nvrtc.h>

#include <memory>
#include <vector>

#include "kernels/core/shared_library.hpp"

namespace stencilsim::jit {
namespace {

const SharedLibrary& library() {
  static const SharedLibrary nvrtc(
      "libnvrtc.so." STENCILSIM_CUDA_MAJOR, STENCILSIM_CUDA_LIBRARIES,
      "which a GPU needs for chi3, and for every phase-field case but the plain double well; "
      "install NVRTC, which comes with the "
      "CUDA Toolkit, or run with --device cpu");
  return nvrtc;
}

#define STENCILSIM_NVRTC(function) library().find<decltype(function)>(#function)

void check(nvrtcResult status) {
  if (status != NVRTC_SUCCESS)
    throw DeviceError(std::string("NVRTC failed: ") + STENCILSIM_NVRTC(nvrtcGetErrorString)(status));
}

/// The newest architecture that NVRTC knows and the GPU can run.
int architecture_for(int capability) {
  int count = 0;
  check(STENCILSIM_NVRTC(nvrtcGetNumSupportedArchs)(&count));
  std::vector<int> known(count);
  check(STENCILSIM_NVRTC(nvrtcGetSupportedArchs)(known.data()));
  int best = 0;
  for (const int architecture : known)
    best = architecture <= capability ? std::max(best, architecture) : best;
  return best;
}

/// With these options, a kernel rounds as those that are compiled ahead do.
std::vector<std::string> options_for(int capability) {
  const int architecture = architecture_for(capability);
  return {(architecture == capability ? "-arch=sm_" : "-arch=compute_") + std::to_string(architecture),
          "-std=c++20", "--fmad=false", "--ftz=true", "--device-as-default-execution-space"};
}

std::string text_of(const KernelSource& source) {
  return "#include \"kernels/instances/prelude.cuh\"\nnamespace stencilsim {\n" + source.definitions + "}\n";
}

struct DestroyProgram {
  void operator()(nvrtcProgram program) const { destroy(&program); }

  decltype(&nvrtcDestroyProgram) destroy = STENCILSIM_NVRTC(nvrtcDestroyProgram);
};
using Program = std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, DestroyProgram>;

Program create_program(const KernelSource& source) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const auto [name, text] : embedded_headers()) {
    names.push_back(name);
    texts.push_back(text);
  }
  nvrtcProgram program = nullptr;
  check(STENCILSIM_NVRTC(nvrtcCreateProgram)(&program, text_of(source).c_str(), "generated.cu",
                                             static_cast<int>(names.size()), texts.data(), names.data()));
  return Program(program);
}

template <class GetSize, class Get>
std::string fetch(const Program& program, GetSize get_size, Get get) {
  std::size_t size = 0;
  check(get_size(program.get(), &size));
  std::string bytes(size, '\0');
  if (size > 0) check(get(program.get(), bytes.data()));
  return bytes;
}

}  // namespace

std::string describe(const KernelSource& source) {
  int major = 0;
  int minor = 0;
  check(STENCILSIM_NVRTC(nvrtcVersion)(&major, &minor));
  std::string text = "NVRTC " + std::to_string(major) + "." + std::to_string(minor);
  for (const std::string& option : options_for(source.capability)) text += " " + option;
  return text + "\n" + source.name + "\n" + text_of(source);
}

CompiledKernel compile(const KernelSource& source) {
  const Program program = create_program(source);
  const std::string name = "stencilsim::cuda::" + source.name;
  check(STENCILSIM_NVRTC(nvrtcAddNameExpression)(program.get(), name.c_str()));
  const std::vector<std::string> options = options_for(source.capability);
  std::vector<const char*> words;
  for (const std::string& option : options) words.push_back(option.c_str());
  if (STENCILSIM_NVRTC(nvrtcCompileProgram)(program.get(), static_cast<int>(words.size()), words.data()) !=
      NVRTC_SUCCESS) {
    const std::string log =
        fetch(program, STENCILSIM_NVRTC(nvrtcGetProgramLogSize), STENCILSIM_NVRTC(nvrtcGetProgramLog));
    throw DeviceError("NVRTC could not compile a kernel for this case: " + log.substr(0, log.find('\0')));
  }
  const char* symbol = nullptr;
  check(STENCILSIM_NVRTC(nvrtcGetLoweredName)(program.get(), name.c_str(), &symbol));
  if (architecture_for(source.capability) == source.capability)
    return {symbol, fetch(program, STENCILSIM_NVRTC(nvrtcGetCUBINSize), STENCILSIM_NVRTC(nvrtcGetCUBIN))};
  return {symbol, fetch(program, STENCILSIM_NVRTC(nvrtcGetPTXSize), STENCILSIM_NVRTC(nvrtcGetPTX))};
}

}  // namespace stencilsim::jit
