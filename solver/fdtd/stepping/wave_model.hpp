#pragma once

#include <memory>
#include <vector>

#include "solver/fdtd/stepping/fields.hpp"
#include "solver/fdtd/watches/growth.hpp"
#include "solver/fdtd/watches/settling.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::fdtd {

/// Steps the fields in chunks: signals are tabulated ahead, and traces come back afterwards.
class WaveModel final : public Model {
 public:
  WaveModel(const Setup& setup, Precision precision, Device& device);

  [[nodiscard]] Counters counters() const override;
  [[nodiscard]] Rows own_rows() const override { return fields_->own_rows(); }
  [[nodiscard]] int slabs() const override { return fields_->grid().slabs(); }
  bool advance_toward(double stop, int effort) override;
  [[nodiscard]] bool has_ended_early() const override { return settling_.has_settled(); }
  [[nodiscard]] double expected_end() const override { return settling_.expected_end(step_); }
  void pack(int field, const Window& window, std::byte* out) override;
  void randomize() override {
    fields_->randomize();
    growth_.forget();
  }
  void serialize(const Archive& archive) override;

  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] Fields& fields() { return *fields_; }
  /// The host threads that monitors may use.
  [[nodiscard]] int threads() const { return fields_->grid().device().options().threads; }
  [[nodiscard]] const Settling& settling() const { return settling_; }

  /// A trace in the case's units, at the time of E in a step of the last chunk.
  [[nodiscard]] double trace(const Component& component, int index, std::int64_t step) const;

 private:
  /// Tabulates the signals of the `steps` steps that follow `after`, and hands them to the fields. `signals_`
  /// must begin with the first of them.
  void load_signals(std::int64_t after, std::int64_t steps);
  /// The first step after the present one at which a watch looks at the fields.
  [[nodiscard]] std::int64_t next_look() const;
  /// Shows the fields to the watches whose turn it is. Throws BlowUp.
  void look();

  const Setup& setup_;
  Precision precision_;
  std::unique_ptr<Fields> fields_;
  Settling settling_;
  GrowthWatch growth_;
  /// The last step taken. Step 0 is one too: it sets hard sources at t = 0, and H half a step later.
  std::int64_t step_ = -1;
  /// Each source's memory after the step last_tabulated_.
  std::vector<std::vector<double>> memories_;
  std::vector<double> signals_;
  std::int64_t last_tabulated_ = -1;
  std::int64_t loaded_steps_ = 0;
  /// A row of traces for each step, from the one before the last chunk on.
  std::vector<double> traces_;
  std::int64_t first_traced_ = -1;
};

}  // namespace stencilsim::fdtd
