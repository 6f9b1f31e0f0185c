#include "solver/output/summary.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/output/formats.hpp"

namespace stencilsim {

std::string_view version() { return STENCILSIM_VERSION; }

double Summary::cell_count() const {
  return std::accumulate(cells.begin(), cells.end(), 1.0, std::multiplies());
}

double Summary::cell_updates_per_second() const {
  const double updates = cell_count() * static_cast<double>(counters.evaluations + reference_evaluations);
  return stepping_seconds > 0 ? updates / stepping_seconds : 0;
}

std::string Summary::to_json() const {
  nlohmann::ordered_json json{{"status", status},
                              {"format", format_version},
                              {"version", version()},
                              {"model", model},
                              {"device", device},
                              {"ranks", ranks},
                              {"slabs", slabs},
                              {"precision", precision},
                              {"cells", cells},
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
  if (objective) json["objective"] = *objective;
  if (iterations > 0) json["iterations"] = iterations;
  if (!error.empty()) json["error"] = error;
  // A warning may quote a file name that is not UTF-8.
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

std::optional<Summary> Summary::from_json(const std::string& text) {
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    Summary summary{
        .status = json.at("status"),
        .model = json.at("model"),
        .device = json.at("device"),
        .ranks = json.at("ranks"),
        .slabs = json.at("slabs"),
        .precision = json.at("precision"),
        .cells = json.at("cells"),
        .counters = {json.at("time"), json.at("steps"), json.value("evaluations", json.at("steps"))},
        .wall_seconds = json.at("wall_seconds"),
        .stepping_seconds = json.at("stepping_seconds"),
        .warnings = json.at("warnings"),
        .error = json.value("error", "")};
    if (json.contains("method")) summary.method = json.at("method");
    // JSON has null in place of a number that is not finite.
    if (json.contains("objective"))
      summary.objective = json.at("objective").is_null() ? NAN : json.at("objective").get<double>();
    summary.iterations = json.value("iterations", 0);
    const double updates = summary.stepping_seconds * json.at("cell_updates_per_second").get<double>();
    summary.reference_evaluations =
        std::llround(updates / std::max(1.0, summary.cell_count())) - summary.counters.evaluations;
    return summary;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace stencilsim
