#include "solver/fdtd/design/design.hpp"

#include <fmt/format.h>

#include "solver/case/text/words.hpp"
#include "solver/design/ascent.hpp"
#include "solver/design/design_files.hpp"
#include "solver/fdtd/design/adjoint.hpp"
#include "solver/fdtd/design/clearances.hpp"
#include "solver/fdtd/design/optimization.hpp"

namespace stencilsim::fdtd {
namespace {

using DesignPlan = MonitorPlan<WaveModel>;

constexpr double notable_gradient_error = 0.02;

/// Does the adjoint run after the case's own.
class GradientMonitor final : public Monitor {
 public:
  GradientMonitor(const TableFormat& table, WaveModel& forward, const Study& study, WaveObjective objective,
                  int request)
      : Monitor(table),
        forward_(forward),
        study_(study),
        objective_(std::move(objective)),
        request_(request) {}

  [[nodiscard]] bool has_work() const override { return !is_done_; }

  void work(int /*threads*/) override {
    WaveModel* const model = adjoint_model();
    is_done_ = model == nullptr || advance_a_while(*model);
  }

  Findings finish() override {
    const DesignRegion& region = study_.design.value();
    Findings findings{.objective = objective_.value_in(forward_)};
    const auto [gradient, error] =
        adjoint_ ? adjoint_->gradient() : Adjoint::Gradient{design::Density(region.pixels().size(), NAN)};
    if (!adjoint_) findings.warnings.push_back(objective_.key().warning(WaveObjective::not_finite));
    if (error > notable_gradient_error) {
      findings.warnings.push_back(objective_.key().warning(fmt::format(
          "has a gradient that may be off by {} % or more, since the fields had not faded enough. Raise "
          "time.end, and lower time.decay",
          std::min(100.0, std::round(100 * error)))));
    }
    design::add_maps(table().name, region.pixels(), {{"density", region.initial()}, {"gradient", gradient}},
                     study_.spec, forward_.fields().grid().team(), findings);
    return findings;
  }

  void serialize(const Archive& archive) override {
    if (archive.is_loading() ? !archive.has_part("adjoint") : !adjoint_) return;
    const Archive part = archive.part("adjoint");
    part.require_unchanged("forward_steps", static_cast<double>(study_.space().clock.steps));
    part.require_unchanged("forward_decay", study_.space().clock.decay);
    if (WaveModel* const model = adjoint_model()) model->serialize(part);
  }

 private:
  WaveModel* adjoint_model() {
    if (!adjoint_) {
      const auto linearised = objective_.linearised_in(forward_, design::Objective::Kinks::kept);
      if (!linearised) return nullptr;
      adjoint_.emplace(forward_, study_.design.value(), request_, linearised->slopes);
    }
    return adjoint_->model(study_.spec.precision, forward_.fields().grid().device());
  }

  WaveModel& forward_;
  const Study& study_;
  WaveObjective objective_;
  int request_;
  std::optional<Adjoint> adjoint_;
  bool is_done_ = false;
};

/// Writes the rows of a finished search again, at the start of the run that follows it.
class HistoryMonitor final : public Monitor {
 public:
  explicit HistoryMonitor(const Search& search) : Monitor(search.table()), search_(search) {}

  void collect(double /*now*/, std::vector<double>& rows) override {
    if (!std::exchange(is_written_, true)) rows.assign(search_.rows().begin(), search_.rows().end());
  }
  void skip_until(double time) override { is_written_ = time >= 0; }

 private:
  const Search& search_;
  bool is_written_ = false;
};

DesignPlan gradient_plan(const WaveObjective& objective, Study& study) {
  const FourierSampling sampling = study.main.recording.spectra()[objective.requests().front()].sampling;
  const int request = record_region(study.design.value(), sampling, study.main);
  return {{},
          [=, &study](const TableFormat& table, WaveModel& model) {
            return std::make_unique<GradientMonitor>(table, model, study, objective, request);
          },
          {".h5"}};
}

/// `optimization` is null for a run of the initial density.
DesignPlan design_plan(const WaveObjective& objective, const Study& study, const Optimization* optimization) {
  DesignPlan plan = concluded<WaveModel>({}, [=, &study](WaveModel& model) {
    const DesignRegion& region = study.design.value();
    const design::Density& density = optimization != nullptr ? optimization->design() : region.initial();
    Findings findings{.objective = objective.value_in(model)};
    if (!std::isfinite(findings.objective.value()))
      findings.warnings.push_back(objective.key().warning(WaveObjective::not_finite));
    design::add_maps("design", region.pixels(), {{"density", density}}, study.spec,
                     model.fields().grid().team(), findings);
    if (optimization != nullptr)
      findings.files.push_back(design::layout_file("design", region.pixels(), density, study.spec));
    return findings;
  });
  plan.other_suffixes = {".h5"};
  if (optimization != nullptr) plan.other_suffixes.emplace_back(".gds");
  return plan;
}

}  // namespace

schema::Key design_key() {
  using namespace schema;
  const Keys own{
      with_default("iterations", integer(1, 1e6), "200", "The most evaluations of an optimisation."),
      with_default("task", choice({"run", "gradient", "optimize"}), "run",
                   "What is done with the design; the commands gradient and optimize set this.")};
  return optional("design", record(design_region_keys() + design::objective_keys() + own),
                  "A region whose materials follow a density, and the objective that judges it.");
}

std::shared_ptr<Search> read_design(const Value& root, Study& study, std::vector<DesignPlan>& monitors,
                                    Diagnostics& diagnostics) {
  const Value& keys = root["design"];
  // The objective would only repeat a monitor's error.
  if (monitors.size() < root["monitors"].items().size()) throw AlreadyReported();
  check_clearances(root, study, diagnostics);
  const WaveObjective objective(keys, root["monitors"], study);
  const auto add = [&](const std::string& name, const DesignPlan& plan) {
    for (const Value& monitor : root["monitors"].items()) {
      if (lower_case(monitor["name"].text()) == name)
        monitor["name"].fail(
            fmt::format("{} is the name of a design's own files; choose another", in_quotes(name)));
    }
    monitors.push_back(plan);
    study.spec.tables.push_back({name, plan.columns, plan.other_suffixes, plan.chart});
  };
  if (!keys["task"].is("optimize")) {
    const bool wants_gradient = keys["task"].is("gradient");
    add(wants_gradient ? "gradient" : "design",
        wants_gradient ? gradient_plan(objective, study) : design_plan(objective, study, nullptr));
    return nullptr;
  }
  if (!design::can_ascend()) keys.fail("cannot be optimised, since this build has no NLopt; see install.md");
  auto optimization =
      std::make_shared<Optimization>(study, objective, static_cast<int>(keys["iterations"].integer()));
  const TableFormat& history = optimization->table();
  const auto attach = [optimization](const TableFormat& /*table*/, WaveModel& /*model*/) {
    return std::make_unique<HistoryMonitor>(*optimization);
  };
  add(history.name, {history.columns, attach, {}, history.chart});
  add("design", design_plan(objective, study, optimization.get()));
  return optimization;
}

}  // namespace stencilsim::fdtd
