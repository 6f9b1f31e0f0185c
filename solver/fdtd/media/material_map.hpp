// The materials at every point of the Yee grid.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "solver/fdtd/media/media.hpp"
#include "solver/fdtd/media/overlay.hpp"

namespace stencilsim::fdtd {

/// Copies share their data, and so are cheap.
class MaterialMap {
 public:
  /// Throws InputError where a graded material is not stable.
  MaterialMap(const Scene& scene, std::vector<Material> materials, const YeeGrid& grid,
              const MediaOptions& options);

  /// The cross-section at one index of an axis, continued through the grid.
  [[nodiscard]] MaterialMap extruded(int axis, int index) const;
  [[nodiscard]] MaterialMap overlaid(Overlay overlay) const;

  /// The medium at a point. Only what the component's update needs is sure to be set; for the main component,
  /// all is.
  [[nodiscard]] Medium at(const Component& component, int x, int y) const;
  /// The off-diagonal of the inverse permittivity at a point of Ex or Ey.
  [[nodiscard]] double coupling(const Component& component, int x, int y) const;
  [[nodiscard]] bool is_nonlinear() const { return media_->is_nonlinear(); }
  /// The Kerr effect at a point of E.
  [[nodiscard]] Kerr kerr(const Component& component, int x, int y) const;
  /// Whether a perfect conductor cuts any cell of this row, or any edge at its nodes.
  [[nodiscard]] bool has_cut_cells(int y) const;
  /// See Media::mark_changes().
  void mark_changes(int y, std::span<char> changes) const;

  /// Visits the split nodes in parallel. One thread visits a row's nodes, from left to right.
  void for_split_nodes(const std::function<void(int x, int y)>& visit) const;
  /// Whether a node's edges take their E from energy_terms(), and not from their own media.
  [[nodiscard]] bool is_split(int x, int y) const;
  /// Whether the node at either end of a point of E is split.
  [[nodiscard]] bool is_assigned(const Component& component, int x, int y) const;
  /// The energy terms of a split node, including the far halves of edges whose other node is not split.
  [[nodiscard]] std::vector<EnergyTerm> energy_terms(int x, int y) const;
  /// The relative D over the stored E, at a point of E where D is uniform.
  [[nodiscard]] std::complex<double> permittivity(const Component& component, int x, int y,
                                                  double frequency) const;
  /// Like coupling(), but at an edge of a split node too.
  [[nodiscard]] std::complex<double> coupling(const Component& component, int x, int y,
                                              double frequency) const;

  /// What each material adds to the medium at a point of E, if the options ask to keep that. Empty where the
  /// medium is no mean.
  [[nodiscard]] std::vector<Contribution> contributions(const Component& component, int x, int y) const;
  /// What each material adds to one of the energy_terms() of a split node.
  [[nodiscard]] std::vector<Contribution> contributions(const EnergyTerm& term, int x, int y) const;

  [[nodiscard]] const MediaOptions& options() const { return media_->options(); }
  /// The materials by label. A good conductor has become a perfect one here.
  [[nodiscard]] const std::vector<Material>& materials() const { return media_->materials(); }
  /// Whether a medium conducts so well that waves hardly enter it on this grid.
  [[nodiscard]] bool is_metal(const Medium& medium) const;
  /// The same for a material throughout, which one with a graded conductivity is not taken to be.
  [[nodiscard]] bool is_metal(Label label) const;
  /// Whether a material fills any whole cell, unlike one that is only in films and specks. May look at every
  /// point.
  [[nodiscard]] bool fills_a_cell(Label label) const;
  /// The range of a material's epsilon on the grid: see Media::epsilon_range().
  [[nodiscard]] Interval epsilon_range(Label label) const { return media_->epsilon_range(label); }
  /// A material by itself, with the highest epsilon of that range.
  [[nodiscard]] Medium densest(Label label) const;
  [[nodiscard]] const Behaviour& behaviour(Label label) const { return media_->behaviour(label); }

  /// A bound on the speed of any wave, and the CFL limit: the longest step that is stable.
  [[nodiscard]] double top_speed() const;
  [[nodiscard]] double step_limit() const;
  /// The longest step at which the outlines of metallic materials keep their accuracy. It is at most
  /// step_limit().
  [[nodiscard]] double accurate_step_limit() const;

 private:
  struct Extrusion {
    int axis;
    int index;
  };

  /// The point of the media that stands for this one.
  [[nodiscard]] std::array<int, 2> source_of(int x, int y) const;
  /// The stored E at an assigned edge, for a uniform relative D of 1 along an axis.
  [[nodiscard]] std::complex<double> assigned_field(const Component& component, int x, int y, int axis,
                                                    double frequency) const;
  [[nodiscard]] Point usable_normal(Point normal, int x, int y) const;

  std::shared_ptr<const Media> media_;
  std::optional<Extrusion> extrusion_;
  std::shared_ptr<const Overlay> overlay_;
};

}  // namespace stencilsim::fdtd
