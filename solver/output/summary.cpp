#include "solver/output/summary.hpp"

#include <nlohmann/json.hpp>

#include "solver/output/formats.hpp"

namespace stencilsim {

std::string_view version() { return STENCILSIM_VERSION; }

double Summary::cell_updates_per_second() const {
  const double updates =
      static_cast<double>(cells.cells()) * static_cast<double>(counters.evaluations + reference_evaluations);
  return stepping_seconds > 0 ? updates / stepping_seconds : 0;
}

std::string Summary::to_json() const {
  nlohmann::ordered_json json{{"status", status},
                              {"format", format_version},
                              {"version", version()},
                              {"model", model},
                              {"device", device},
                              {"ranks", 1},
                              {"slabs", 1},
                              {"precision", precision},
                              {"cells", {cells.width, cells.height}},
                              {"steps", counters.steps},
                              {"time", counters.time},
                              {"wall_seconds", wall_seconds},
                              {"stepping_seconds", stepping_seconds},
                              {"cell_updates_per_second", cell_updates_per_second()},
                              {"warnings", warnings}};
  if (method) {
    json["method"] = *method;
    json["evaluations"] = counters.evaluations;
  }
  if (!error.empty()) json["error"] = error;
  // A warning may quote a file name that is not UTF-8.
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace stencilsim
