// What a MaterialMap holds, as the steps that build it see it.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "solver/fdtd/grid/band.hpp"
#include "solver/fdtd/grid/yee_grid.hpp"
#include "solver/fdtd/media/cut_node.hpp"
#include "solver/fdtd/media/medium.hpp"
#include "solver/fdtd/media/sparse_rows.hpp"
#include "solver/geometry/raster/patch.hpp"

namespace stencilsim::fdtd {

struct MediaOptions {
  const Polarization* polarization;
  Vacuum vacuum;
  Band band;
  bool smoothing;
  int threads;
  /// Whether to remember what each material adds to a mean, as an `absorption` monitor needs it.
  bool keeps_contributions = false;
};

/// How a material acts over a case's band.
struct Behaviour {
  /// The largest |ε| in the band.
  double density = 1;
  /// Whether the poles, the losses or the contrast are too much for a first-order mean.
  bool is_strong = false;
  /// Whether Re ε is well below 0 somewhere in the band.
  bool is_plasmonic = false;
  /// Whether the material is plasmonic, or so lossy that it screens a normal field as well.
  bool is_metallic = false;
};

/// Bounds on a material's numbers.
struct Extremes {
  /// The range of the principal values.
  Interval epsilon{HUGE_VAL, -HUGE_VAL};
  double conductivity = 0;
  /// The largest strength of each pole.
  std::vector<double> strengths = {};

  void include(double mean_epsilon, Deviator deviator = {});
  void include(const Substance& substance);
  void include(const Extremes& other);
};

/// The materials at the points of each component. Threads may change different rows.
class Media {
 public:
  /// Paints the scene, without any averages.
  Media(const Scene& scene, std::vector<Material> materials, const YeeGrid& grid,
        const MediaOptions& options);

  [[nodiscard]] const YeeGrid& grid() const { return grid_; }
  [[nodiscard]] const MediaOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<Material>& materials() const { return materials_; }
  [[nodiscard]] const Behaviour& behaviour(Label label) const { return behaviours_[label]; }
  [[nodiscard]] bool is_perfect(Label label) const { return materials_[label].is_perfect_conductor; }
  /// The components that have points of their own. TM's H has none if μ is the same in all materials.
  [[nodiscard]] std::span<const Component> mapped() const {
    return std::span(options_.polarization->components).first(layers_.size());
  }

  [[nodiscard]] Medium at(const Component& component, int x, int y) const;
  [[nodiscard]] Label label(const Component& component, int x, int y) const;
  /// The Kerr effect at a point of E.
  [[nodiscard]] Kerr kerr(const Component& component, int x, int y) const;
  /// Whether a point has constants of its own, and not just its material's.
  [[nodiscard]] bool has_own(const Component& component, int x, int y) const;
  /// Marks each column x in which row y may hold something else than in column x − 1. `changes` has an entry
  /// more than the row has points.
  void mark_changes(int y, std::span<char> changes) const;

  void set_label(const Component& component, int x, int y, Label label);
  void set_constants(const Component& component, int x, int y, const Constants& constants);
  /// Takes far less memory than set_constants(). The point must have no constants of its own yet.
  void set_epsilon(const Component& component, int x, int y, double epsilon);
  void set_poles(const Component& component, int x, int y, std::vector<Pole> poles);
  /// Gives a point of a graded material its own poles.
  void set_graded_poles(const Component& component, int x, int y, std::span<const Pole> poles);
  /// Gives a point the mean of what its cell holds, less any perfect conductor.
  void set_mean(const Component& component, int x, int y, std::span<const Share> shares);

  /// The values of Medium::open that are not 1.
  [[nodiscard]] SparseRows<double>& openings(const Component& component) {
    return openings_[component.field];
  }
  [[nodiscard]] const SparseRows<double>& openings(const Component& component) const {
    return openings_[component.field];
  }
  /// What makes up the mean at a point of E. Null if it has none, or unless the options ask to keep that.
  [[nodiscard]] const std::vector<Contribution>* contributions(const Component& component, int x,
                                                               int y) const {
    return contributions_[component.field].find(x, y);
  }
  /// The points of TE whose cells a slanted film crosses, each with the densest material there.
  [[nodiscard]] const SparseRows<Label>& film_cells() const { return film_cells_; }
  [[nodiscard]] SparseRows<CutNode>& cut_nodes() { return cut_nodes_; }
  [[nodiscard]] const SparseRows<CutNode>& cut_nodes() const { return cut_nodes_; }

  /// A material in the cell around a position; none where a graded one has no usable value.
  std::optional<Substance> substance_near(Label label, Point position);
  /// The range of a material's principal values on the grid. For a graded one that shows nowhere, low is
  /// above high.
  [[nodiscard]] Interval epsilon_range(Label label) const { return extremes_[label].epsilon; }
  /// Notes what has been seen of a graded material.
  void widen(Label label, const Extremes& seen);
  /// Gives the materials with a graded conductivity or strength the largest seen so far, and the behaviour
  /// that goes with it.
  void adopt_extremes();
  [[nodiscard]] bool has_turned_crystal() const { return has_turned_crystal_; }
  [[nodiscard]] bool is_nonlinear() const { return is_nonlinear_; }
  /// The least epsilon of the materials in which waves travel.
  [[nodiscard]] double least_epsilon() const;
  /// The least μ, conductors included: H just inside a conductor still follows the E outside it.
  [[nodiscard]] double least_mu() const { return std::ranges::min(materials_, {}, &Material::mu).mu; }

 private:
  struct Layer {
    /// Each point's label, with max_labels added where the point has constants of its own.
    LabelGrid labels;
    SparseRows<Constants> constants;
    /// For the points that differ from their material in nothing else, and are not among `constants`.
    SparseRows<double> epsilons;
    SparseRows<std::vector<Pole>> poles;
    /// For the points of E whose cells hold several materials, if any material is nonlinear.
    SparseRows<Kerr> kerr;
  };

  /// The ingredients' fractions add up to 1.
  void set_mean_kerr(const Component& component, int x, int y, std::span<const Ingredient> ingredients);
  [[nodiscard]] const Layer& layer(const Component& component) const {
    return layers_[layers_.size() > 1 ? component.field : 0];
  }

  std::vector<Material> materials_;
  YeeGrid grid_;
  MediaOptions options_;
  std::vector<Behaviour> behaviours_;
  std::vector<Layer> layers_;
  std::vector<SparseRows<double>> openings_;
  std::vector<SparseRows<std::vector<Contribution>>> contributions_;
  SparseRows<Label> film_cells_;
  SparseRows<CutNode> cut_nodes_;
  std::vector<Extremes> extremes_;
  std::mutex extremes_mutex_;
  bool has_turned_crystal_;
  bool is_nonlinear_;
};

/// The cell around a node, in cells from the node. On a wall, only its inner half.
std::array<Interval, 2> cell_around(const YeeGrid& grid, int x, int y);

}  // namespace stencilsim::fdtd
