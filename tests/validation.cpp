// Prints the FDTD tables of docs/validation.md: validation [cpu|cuda] [EXAMPLE...]
#include <fmt/format.h>

#include <cstdio>
#include <functional>

#include "kernels/core/host_limits.hpp"
#include "kernels/dispatch.hpp"
#include "tests/solver/fdtd/exact.hpp"
#include "tests/solver/fdtd/exact_layers.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

struct Figure {
  std::string name;
  double exact;
  std::function<double(const Results&)> found;
};

Figure entry(std::string name, double exact, const std::string& monitor, const std::string& key, double at,
             const std::string& column) {
  return {std::move(name), exact, [=](const Results& results) {
            const Table table = results.table(monitor);
            return table.at(column).at(exact::nearest_row(table.at(key), at));
          }};
}

class Report {
 public:
  /// Reports only the named examples, or all if none is named.
  Report(Device& device, std::vector<std::string> examples)
      : device_(device), examples_(std::move(examples)) {
    fmt::print("On {}:\n", device.name());
  }

  /// The heading is printed with the table's first row, so a table without rows is left out.
  void begin_table(std::string_view title) {
    heading_ = fmt::format("\n### {}\n\n| example | result | exact | coarse | error | fine | error |\n"
                           "| --- | --- | --- | --- | --- | --- | --- |\n",
                           title);
  }

  void add(const std::string& example, const std::string& coarse, const std::string& fine,
           const std::vector<Figure>& figures, const Overrides& both = {}) {
    if (!examples_.empty() && std::ranges::count(examples_, example) == 0) return;
    const std::array runs{run(example, coarse, both), run(example, fine, both)};
    fmt::print("{}", std::exchange(heading_, ""));
    std::string title = fmt::format("`{}`, `{}` and `{}`", example, coarse, fine);
    for (const Figure& figure : figures) {
      fmt::print("| {} | {} | {:.6g} |", std::exchange(title, ""), figure.name, figure.exact);
      for (const Results& results : runs) {
        const double found = figure.found(results);
        fmt::print(" {:.6g} | {:.1e} |", found, std::abs(found / figure.exact - 1));
      }
      fmt::print("\n");
    }
  }

  Results run(const std::string& example, const std::string& resolution, Overrides overrides) {
    overrides.insert(overrides.end(), {resolution, "snapshots=none"});
    return run_example_on(device_, example, overrides);
  }

 private:
  Device& device_;
  std::vector<std::string> examples_;
  std::string heading_;
};

void report_periodic(Report& report) {
  report.begin_table("Periodic structures, ports and beams");
  const auto& [k, bands] = exact::rod_bands[2];
  report.add("rod_bands", "resolution=32", "resolution=64",
             {entry("band 1 at K = (¼, ¼)", bands[0], "resonances", "frequency", bands[0], "frequency"),
              entry("band 2 there", bands[1], "resonances", "frequency", bands[1], "frequency")},
             {"sweep=none", fmt::format("k={}", k)});
  report.add("binary_grating", "spacing=10 nm", "spacing=5 nm",
             {entry("power in order −1", exact::grating_orders[2], "transmitted", "order", -1, "forward"),
              entry("power in order 1", exact::grating_orders[4], "transmitted", "order", 1, "forward")});
  const auto& [width, power, degrees] = exact::ridge_waves[2];
  report.add("metasurface_cell", "spacing=5 nm", "spacing=2.5 nm",
             {entry("power at a width of 240 nm", power, "s21", "order", 0, "forward"),
              entry("its phase in degrees", degrees, "s21", "order", 0, "forward_phase")},
             {"sweep=none", fmt::format("width={}", width)});
  report.add("directional_coupler", "spacing=40 nm", "spacing=20 nm",
             {entry("crossed power at 1.55 µm", exact::coupler_cross_power, "cross", "wavelength", 1.55e-6,
                    "forward")});
  report.add("focused_beam", "resolution=20", "resolution=40",
             {entry("power", exact::beam_power(1), "flux", "frequency", 1, "power")});
  report.add("emitter_near_mirror", "spacing=10 nm", "spacing=5 nm",
             {entry("Purcell factor at 500 nm", exact::mirror_purcell(500e-9), "ldos", "wavelength", 500e-9,
                    "purcell")});
}

void report_devices(Report& report) {
  report.begin_table("Substrates and the Kerr effect");
  const double k = 2 * std::numbers::pi / 520e-9;
  const exact::Widths wire =
      exact::RodOverGround(k * 40e-9, k * 40e-9, exact::gold.permittivity(520e-9), 2.25, false).widths(300);
  report.add(
      "wire_on_glass", "spacing=2 nm", "spacing=1 nm",
      {entry("scattering at 520 nm", wire.scattering / k, "scattering", "wavelength", 520e-9, "scattering"),
       entry("extinction at 520 nm", wire.extinction / k, "scattering", "wavelength", 520e-9, "extinction")});
  report.add("grating_coupler", "spacing=20 nm", "spacing=10 nm",
             {entry("efficiency at 1.55 µm (FDFD)", exact::fibre_coupling, "efficiency", "wavelength",
                    1.55e-6, "forward")});
  report.add("third_harmonic", "spacing=4 nm", "spacing=2 nm",
             {entry("the harmonic's share", exact::third_harmonic_share(), "harmonic", "wavelength", 517e-9,
                    "power")});
}

void report_metals(Report& report) {
  report.begin_table("Interfaces and metal");
  report.add("gold_film", "spacing=10 nm", "spacing=5 nm",
             {entry("T of 20 nm at 600 nm", exact::gold_transmission(20e-9, 600e-9), "transmission",
                    "wavelength", 600e-9, "transmission")});
  report.add("gold_film", "spacing=10 nm", "spacing=5 nm",
             {entry("T of 3 nm at 600 nm", exact::gold_transmission(3e-9, 600e-9), "transmission",
                    "wavelength", 600e-9, "transmission")},
             {"thickness=3 nm"});
  std::vector<Figure> silver;
  for (const int nanometres : {350, 450}) {
    const double wavelength = nanometres * 1e-9;
    const exact::Widths widths = exact::cylinder(2 * std::numbers::pi * 25 / nanometres,
                                                 exact::silver.permittivity(wavelength), false);
    for (const auto& [column, width] :
         {std::pair("scattering", widths.scattering), std::pair("absorption", widths.absorption())}) {
      silver.push_back(entry(fmt::format("`library: Ag`, {} at {} nm", column, nanometres), 25e-9 * width,
                             "scattering", "wavelength", wavelength, column));
    }
  }
  report.add("metal_nanowire", "spacing=2 nm", "spacing=1 nm", silver,
             {"materials.metal={library: Ag}", "time={end: 1 ps, decay: 1e-9}"});
  for (const std::string polarization : {"tm", "te"}) {
    const double width = exact::pec_cylinder(2 * std::numbers::pi * 0.35, polarization == "tm").scattering;
    report.add("mie_cylinder", "resolution=10", "resolution=20",
               {entry("`pec`, width at f = 0.35, " + polarization, width, "scattering", "frequency", 0.35,
                      "scattering")},
               {"polarization=" + polarization, "geometry.0.material=pec", "grid.size=6", "pml.thickness=1"});
  }
}

void report_all(Device& device, std::vector<std::string> examples) {
  Report report(device, std::move(examples));
  report.begin_table("Resonances, scattering and radiation");
  std::vector<Figure> ring;
  for (int order = 3; const auto& [frequency, q] : exact::ring_modes) {
    ring.push_back(entry(fmt::format("f of order {}", order), frequency, "resonances", "frequency", frequency,
                         "frequency"));
    ring.push_back(
        entry(fmt::format("Q of order {}", order++), q, "resonances", "frequency", frequency, "q"));
  }
  report.add("ring_resonator", "resolution=20", "resolution=40", ring);
  report.add("waveguide_bend", "resolution=10", "resolution=20",
             {entry("T at f = 0.12 (Meep)", 0.33543, "transmission", "frequency", 0.12, "transmission"),
              entry("R at f = 0.12 (Meep)", 0.22881, "transmission", "frequency", 0.12, "reflection")});
  for (const std::string polarization : {"tm", "te"}) {
    const double width = exact::cylinder(2 * std::numbers::pi * 0.35, 4, polarization == "tm").scattering;
    report.add(
        "mie_cylinder", "resolution=20", "resolution=40",
        {entry("width at f = 0.35, " + polarization, width, "scattering", "frequency", 0.35, "scattering")},
        {"polarization=" + polarization});
  }
  report.add("metal_nanowire", "spacing=1 nm", "spacing=0.5 nm",
             {entry("extinction at 315 nm", exact::nanowire_extinction(315e-9), "scattering", "wavelength",
                    315e-9, "extinction")});
  report.add("bragg_mirror", "spacing=10 nm", "spacing=5 nm",
             {entry("R at 1.55 µm", exact::bragg_reflection(), "transmission", "wavelength", 1.55e-6,
                    "reflection")});
  report.add("dipole_array", "spacing=10 mm", "spacing=5 mm",
             {entry("W/(m·rad) at 60°", exact::array_intensity(60), "far-field", "angle", 60, "intensity")});
  const auto echo_time = [&](const Results& results) {
    const std::string spacing = fmt::format("spacing=0.3 / {}", results.summary.cells[0]);
    const Table without = report.run("ground_radar", spacing, {"geometry.1.material=sand"}).table("receiver");
    return exact::time_of_difference(without.at("time"), results.table("receiver").at("ez"),
                                     without.at("ez"));
  };
  report.add("ground_radar", "spacing=2 mm", "spacing=1 mm",
             {{"the echo's time (a ray)", exact::radar_echo_time(), echo_time}});
  report_metals(report);
  report_periodic(report);
  report_devices(report);
}

}  // namespace
}  // namespace stencilsim

int main(int count, char** arguments) {
  using namespace stencilsim;
  try {
    const bool on_gpu = count > 1 && std::string_view(arguments[1]) == "cuda";
    report_all(*open_device(on_gpu ? DeviceKind::cuda : DeviceKind::cpu, {.threads = usable_cores()}),
               {arguments + std::min(count, 2), arguments + count});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
