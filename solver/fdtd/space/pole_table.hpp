// The poles of all points, as coefficients of the rules' auxiliary differential equations (ADE).
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "kernels/rules/yee.hpp"
#include "solver/fdtd/media/medium.hpp"

namespace stencilsim::fdtd {

class PoleTable {
 public:
  /// Where a list of poles lies in rows(), and what it adds outside the table.
  struct Entry {
    unsigned first = 0;
    int count = 0;
    /// The drive of the shared pole, which has no row.
    double shared_drive = 0;
    /// The part of the Debye poles that follows E at once, in the units of ε'.
    double instant = 0;
  };

  /// `scale` is ε' per relative permittivity. The undamped resonance that most materials have becomes the
  /// shared pole, which the rules run far more cheaply.
  PoleTable(double step, double scale, const std::vector<Material>& materials);

  /// Call this once, with the poles of every point of E. Each list is padded to the longest.
  void enter_points(const std::set<std::vector<Pole>>& lists);
  /// Looks up a list that enter_points() has entered.
  [[nodiscard]] Entry of_point(std::span<const Pole> poles) const;
  /// The same for a medium's poles, without a search if they are its material's.
  [[nodiscard]] Entry of_point(const Medium& medium) const;
  /// Call this after enter_points(). A branch has neither padding nor the shared pole.
  Entry enter_branch(const std::vector<Pole>& poles);

  [[nodiscard]] const std::vector<rules::Pole<double>>& rows() const { return rows_; }
  [[nodiscard]] int layers() const { return layers_; }
  [[nodiscard]] double shared_restore() const { return shared_stiffness_ * step_ * step_; }

 private:
  struct ListOrder {
    using is_transparent = void;
    bool operator()(std::span<const Pole> a, std::span<const Pole> b) const {
      return std::ranges::lexicographical_compare(a, b);
    }
  };

  [[nodiscard]] bool is_shared(const Pole& pole) const;
  void append(const Pole& pole, Entry& entry);

  const std::vector<Material>& materials_;
  double step_;
  double scale_;
  double shared_stiffness_ = 0;
  int layers_ = 0;
  std::vector<rules::Pole<double>> rows_;
  std::map<std::vector<Pole>, Entry, ListOrder> of_points_;
  /// By label. A material whose own poles no point has gets an empty entry.
  std::vector<Entry> of_materials_;
  std::map<std::vector<Pole>, Entry> of_branches_;
};

/// The relative permittivity at the time step's Nyquist frequency, which decides on stability.
double at_nyquist(double epsilon, std::span<const Pole> poles, double step);

}  // namespace stencilsim::fdtd
