#include "solver/run/case.hpp"

#include "solver/case/document.hpp"

namespace stencilsim {

schema::Key precision_key(const std::string& default_precision) {
  return schema::with_default("precision", schema::choice({"float32", "float64"}), default_precision,
                              "The floating-point type of the fields.");
}

Precision read_precision(const Value& root) {
  return root["precision"].is("float32") ? Precision::float32 : Precision::float64;
}

schema::Type key_table(const std::vector<ModelKind>& models) {
  using namespace schema;
  const Keys first{optional("params", named(text()), "Named numbers for use in formulas."), grid_key()};
  const Key minutes =
      with_default("minutes", number({}, positive), "15", "The wall time between checkpoints, in minutes.");
  const Keys last{
      with_default("checkpoint", or_none(record({minutes})), "{}",
                   "How often a checkpoint is written, beside the one at the end. With none, one is written "
                   "only when the run is stopped."),
      optional("sweep", named({.form = Type::Form::anything}),
               "Makes the case a sweep. Each entry is KEY: [values], or KEY: {from, to, step or count}.")};
  Keys variants = variants_of(models);
  for (Key& model : variants) model.type.keys = first + model.type.keys + last;
  return tagged("model", variants);
}

Case read_case(const std::string& text, const std::string& source, std::span<const std::string> overrides,
               const std::vector<ModelKind>& models, const DeviceSource& device, const HeldFiles& held) {
  Case job{.keys = key_table(models)};
  Diagnostics& diagnostics = job.diagnostics;
  try {
    diagnostics.attempt([&] {
      job.values = read_document(text, source, overrides, job.keys, diagnostics, held);
      if (const Value& sweep = job.values["sweep"];
          sweep.kind() == Value::Kind::map && !sweep.items().empty())
        sweep.fail("makes this a sweep, where one run is needed");
      job.problem = schema::row_for(models, job.values["model"].text()).read(job.values, device, diagnostics);
      job.snapshots = read_snapshots(job.values["snapshots"], job.problem->output_spec(), diagnostics);
      if (const Value& checkpoint = job.values["checkpoint"]; !checkpoint.is("none"))
        job.checkpoint_minutes = checkpoint["minutes"].number();
    });
  } catch (const DeviceError&) {
    // A mistake in the case is reported before the device's error, which it may have caused.
    diagnostics.throw_if_failed();
    throw;
  }
  diagnostics.throw_if_failed();
  return job;
}

}  // namespace stencilsim
