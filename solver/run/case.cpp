#include "solver/run/case.hpp"

#include "solver/case/document.hpp"

namespace stencilsim {

schema::Key precision_key(const std::string& default_precision) {
  return schema::with_default("precision", schema::choice({"float32", "float64"}), default_precision,
                              "of the fields");
}

Precision read_precision(const Value& root) {
  return root["precision"].is("float32") ? Precision::float32 : Precision::float64;
}

schema::Type key_table(const std::vector<ModelKind>& models) {
  using namespace schema;
  const Keys first{optional("params", named(text()), "named numbers for use in formulas"), grid_key()};
  const Keys last{optional("checkpoint", record({planned("minutes", "15")}, {"minutes"}),
                           "not built yet: none is written"),
                  planned("sweep")};
  Keys variants = variants_of(models);
  for (Key& model : variants) model.type.keys = first + model.type.keys + last;
  return tagged("model", variants);
}

Case read_case(const std::string& text, const std::string& source, std::span<const std::string> overrides,
               const std::vector<ModelKind>& models, const DeviceSource& device) {
  Case job;
  Diagnostics& diagnostics = job.diagnostics;
  try {
    diagnostics.attempt([&] {
      job.values = read_document(text, source, overrides, key_table(models), diagnostics);
      job.problem = schema::row_for(models, job.values["model"].text()).read(job.values, device, diagnostics);
      job.snapshots = read_snapshots(job.values["snapshots"], job.problem->outline(), diagnostics);
    });
  } catch (const DeviceError&) {
    // A mistake in the case comes first, and may be the cause.
    diagnostics.throw_if_failed();
    throw;
  }
  diagnostics.throw_if_failed();
  return job;
}

}  // namespace stencilsim
