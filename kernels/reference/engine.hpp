// The plain loop that the tuned engines are tested against: one thread, one pass at a time over the whole
// grid, with all of the rule's features in every cell.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "kernels/core/engine.hpp"
#include "kernels/cpu/flush_denormals.hpp"

namespace stencilsim::reference {

template <class Rule>
class PlainEngine final : public Engine<Rule> {
 public:
  using Real = typename Rule::Real;

  PlainEngine(const Grid& grid, const EngineSetup& setup)
      : Engine<Rule>(grid), extent_(grid.extent()), sites_(extent_, setup.sites) {
    grid.device().require_memory("the reference engine's copy of the grid",
                                 static_cast<double>(extent_.cells()) * field_count<Rule> * sizeof(Real), 0);
    for (std::vector<Real>& field : fields_) field.resize(extent_.cells());
  }

  [[nodiscard]] int depth() const override { return 1; }

 private:
  struct Place {
    PlainEngine& engine;
    int x;
    int y;

    template <int F, int Dx, int Dy>
    [[nodiscard]] Real get() const {
      return engine.at(F, wrapped(x + Dx, engine.extent_.width), wrapped(y + Dy, engine.extent_.height));
    }
    template <int F>
    void set(Real value) const {
      engine.at(F, x, y) = value;
    }
  };

  Real& at(int field, int x, int y) { return fields_[field][std::int64_t{y} * extent_.width + x]; }

  template <class Visit>
  void for_cells(const Visit& visit) const {
    for (int y = 0; y < extent_.height; ++y) {
      for (int x = 0; x < extent_.width; ++x) visit(x, y);
    }
  }

  void launch(const Launch<Rule>& launch) override {
    const cpu::FlushDenormals flush;
    for_constants<field_count<Rule>>([&]<int F>() { load<F>(launch); });
    for_constants<pass_count<Rule>>([&]<int P>() { run_pass<PassOf<Rule, P>>(launch); });
    for_constants<field_count<Rule>>([&]<int F>() { store<F>(launch); });
  }

  template <int F>
  void load(const Launch<Rule>& launch) {
    if constexpr (FieldOf<Rule, F>::loaded) {
      for_cells([&](int x, int y) { at(F, x, y) = launch.in[F][launch.template index<F>(x, y)]; });
    }
  }

  template <class Pass>
  void run_pass(const Launch<Rule>& launch) {
    for_cells([&](int x, int y) {
      update_cell<Pass, Rule::variants.back().features>(launch.rule, Place{*this, x, y}, x, y,
                                                        launch.first_step);
    });
    for (const Site& site : sites_.all()) {
      if (!has_sites_after<Rule, Pass>(site.field)) continue;
      Real& value = at(site.field, site.x, site.y);
      value = launch.tables.apply(site, launch.first_step, value);
    }
  }

  template <int F>
  void store(const Launch<Rule>& launch) {
    if constexpr (FieldOf<Rule, F>::stored) {
      for_cells([&](int x, int y) {
        const std::int64_t index = launch.template index<F>(x, y);
        if (launch.template is_stored<F>(index)) launch.out[F][index] = at(F, x, y);
        if (F == watched_field<Rule> && !std::isfinite(at(F, x, y))) {
          *launch.fault = std::min(*launch.fault, launch.fault_at(x, y));
        }
      });
    }
  }

  Extent extent_;
  SiteIndex sites_;
  std::array<std::vector<Real>, field_count<Rule>> fields_;
};

}  // namespace stencilsim::reference
