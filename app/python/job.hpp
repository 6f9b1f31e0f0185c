// A case as the Python package runs it. Nothing here knows Python, so all of it can run without the GIL.
#pragma once

#include <mutex>

#include "app/process/devices.hpp"
#include "solver/run/case.hpp"
#include "solver/run/memory_sink.hpp"
#include "solver/run/request.hpp"

namespace stencilsim::python {

struct CaseText {
  std::string text;
  /// Names the text in messages. Relative paths start at its folder.
  std::string source;
  std::vector<std::string> overrides;
  HeldFiles files;
};

struct Hardware {
  std::string device;
  /// 0 for all usable cores.
  int threads;
  std::optional<std::string> gpu_memory;
};

/// Is told the fraction that is done and a few words, some times a second. If it throws, the run stops, with
/// a checkpoint if it has a folder, and then passes the exception on.
using Watch = std::function<void(double fraction, const std::string& details)>;

class Job {
 public:
  /// Reads and checks the case, and opens the device.
  Job(const CaseText& text, const Hardware& hardware);

  [[nodiscard]] std::optional<Extent> design_pixels() const { return case_.problem->design_pixels(); }

  RunResults run_in_memory(const Watch& watch);
  void run_in_folder(FolderChoice folder, const Watch& watch);

  /// The notes since the last call.
  std::vector<std::string> take_notes();

 private:
  [[nodiscard]] Tell note_taker();
  /// Calls run(request) with a request that reports to the watch.
  void watched(const Watch& watch, const std::function<void(const RunRequest&)>& run);

  WallClock::time_point started_ = WallClock::now();
  /// The thread that writes a folder may leave notes too.
  std::mutex notes_mutex_;
  std::vector<std::string> notes_;
  std::optional<FileId> case_file_;
  app::DeviceOpener opener_;
  DeviceSource device_;
  Case case_;
};

}  // namespace stencilsim::python
