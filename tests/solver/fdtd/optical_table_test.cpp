// What tables of optical constants are taken to say.
#include "solver/fdtd/materials/optical_table.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "solver/fdtd/materials/index_database.hpp"
#include "tests/solver/case/data_file.hpp"

namespace stencilsim::fdtd {
namespace {

using testing::HasSubstr;
using IndexByMicrons = std::vector<std::pair<double, std::complex<double>>>;

class OpticalTables : public testing::Test {
 protected:
  std::vector<TableRow> read(const std::string& text, const Vacuum& vacuum = si_vacuum) {
    const DataFile file(text);
    return rows_of(is_database_page(text, file.key())
                       ? read_database_page(text, file.key(), vacuum)
                       : read_optical_table(text, file.key(), vacuum, diagnostics_));
  }

  void expect_rows(const std::string& text, const IndexByMicrons& expected) {
    SCOPED_TRACE(text);
    std::vector<TableRow> rows;
    ASSERT_NO_THROW(rows = read(text));
    ASSERT_EQ(rows.size(), expected.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      EXPECT_NEAR(si_vacuum.speed / rows[i].frequency * 1e6, expected[i].first, 1e-8);
      EXPECT_LT(std::abs(rows[i].index - expected[i].second), 1e-12);
    }
  }

  Diagnostics diagnostics_;
};

TEST_F(OpticalTables, HaveTheIndexOrThePermittivityAsTheirHeadingsSay) {
  const IndexByMicrons expected{{0.5, {2, 1}}};
  for (const char* header : {"", "wl,n,k", "Wavelength (µm),Refractive index,Extinction coefficient",
                             "λ,n(λ),k(λ)", "lambda,Re(n),Im(n)", "lambda,n',n''", "wl,n_SiO2,k_SiO2",
                             "wl,n (300 K),k (300 K)", "wl,Index of refraction,Extinction", "wl,no,ko",
                             "wl,n,Absorption index", "25 nm of gold\nnk", "n and k from Psi and Delta"})
    expect_rows(header + std::string("\n0.5,2,1\n"), expected);
  for (const char* header :
       {"wl,e1,e2", "wl,ε₁,ε₂", "wl,eps',eps''", "wl,ε′,\"ε\"\"\"", "wl,epsilon_1,epsilon_2",
        "wl,Re(eps),Im(eps)", "wl,eps_real,eps_imag", "wl,eps_r,eps_i", "wl,eps_r',eps_r''",
        "wl,e1 Gen-Osc,e2 Gen-Osc", "wl,Real permittivity,Imaginary permittivity", "gold\nmicrons\ne1e2",
        "# wl e1 e2"})
    expect_rows(header + std::string("\n0.5,3,4\n"), expected);
  for (const char* text :
       {"k,wl,n\n1,0.5,2", "wl,Im(eps),Re(eps)\n0.5,4,3", "wl,n_imag,n_real\n0.5,1,2", "# wl k n\n0.5,1,2",
        "wl,Psi,Delta,n,k\n0.5,30,120,2,1", "wl,n,n_err,k,k_err\n0.5,2,0.1,1,0.1", ",wl,n,k\n0,0.5,2,1",
        "Energy (eV),Wavelength (nm),n,k\n2.5,500,2,1",
        "Photon wavelength (um)  eps real  eps imag\n0.5  3  4"})
    expect_rows(text, expected);
  expect_rows("Gold's refractive index\nnm\nnk\n500 2 1", expected);
  expect_rows("wl,e1,e2\n0.5,-4,-0\n", {{0.5, {0, 2}}});
  EXPECT_THAT(diagnostics_.warnings(), testing::IsEmpty());
}

TEST_F(OpticalTables, HaveAnySpectralAxis) {
  const double terahertz = 599.584916;
  const double electronvolts = 2.479683969;
  for (const auto& [header, number] :
       std::vector<std::pair<std::string, double>>{{"Wavelength (Angstroms),n,k", 5000},
                                                   {"λ [Å],n,k", 5000},
                                                   {"WAVELENGTH (A),N,K", 5000},
                                                   {"wavelength-nm,n,k", 500},
                                                   {"nm,n,k", 500},
                                                   {"Photon energy (eV),n,k", electronvolts},
                                                   {"E/meV,n,k", 1000 * electronvolts},
                                                   {"Energy,n,k\neV,-,-", electronvolts},
                                                   {"FREQUENCY (THZ),N,K", terahertz},
                                                   {"f_GHz,n,k", 1000 * terahertz},
                                                   {"omega (rad/s),n,k", 2e12 * std::numbers::pi * terahertz},
                                                   {"Wavenumber (cm⁻¹),n,k", 2e4},
                                                   {"nu [cm^-1],n,k", 2e4},
                                                   {"Wave number 1/cm,n,k", 2e4},
                                                   {"film\neV\nnk", electronvolts},
                                                   {"film\n1/cm\nnk", 2e4},
                                                   {"Energy,n,k\n[eV],[-],[-]", electronvolts},
                                                   {"film\nANGSTROMS\nnk", 5000},
                                                   {"Opt. Const. of film vs. nm\nwl,n,k", 500},
                                                   {"# Photon energy in eV", electronvolts},
                                                   {"Units: nm\nwl,n,k", 500},
                                                   {"# 30 nm thick\n# pump wavelength (nm): 532", 0.5}}) {
    expect_rows(fmt::format("{}\n{},2,1\n", header, number), {{0.5, {2, 1}}});
  }
  EXPECT_EQ(read("frequency,n\n4,2\n", Vacuum{}).at(0).frequency, 4);
  EXPECT_EQ(read("wavelength,n\n4,2\n", Vacuum{}).at(0).frequency, 0.25);
}

TEST_F(OpticalTables, MayHaveOnePartOrOneAboveTheOther) {
  for (const char* text :
       {"wl,n\n0.5,2", "0.5 2", "wl;eps\n0,5;4", ",wl,n\n0,0.5,2", "wl,n\n0.5,2\n0.5,2.001"})
    expect_rows(text, {{0.5, 2}});
  const IndexByMicrons merged{{0.7, {2.5, 0.3}}, {0.6, {2, 0.2}}, {0.5, {1.5, 0.1}}};
  expect_rows("wl (nm),n\n400,1\n600,2\n800,3\n\nwl,k\n500,0.1\n700,0.3\n", merged);
  expect_rows("# wl k\n0.5 0.1\n0.7 0.3\n# wl n\n0.4 1\n0.6 2\n0.8 3\n", merged);
  expect_rows(
      "COMMENTS: |\n  1 2 3\nDATA:\n  - type: tabulated n\n    data: |\n      0.4 1\n      0.6 2\n      0.8 "
      "3\n"
      "  - type: tabulated k\n    data: |\n      0.5 0.1\n      0.7 0.3\nCONDITIONS:\n  temperature: 293\n",
      merged);
}

TEST_F(OpticalTables, ComeFromEveryDispersionFormulaOfTheDatabase) {
  // Each formula's number and coefficients, with its index at 2 µm.
  const std::vector<std::pair<const char*, double>> formulas{
      {"1 3 0.5", std::sqrt(2 + 12 / 3.75)},
      {"1 3 0.5 1 0", std::sqrt(3 + 12 / 3.5)},
      {"1 3 -2 0.5 3", std::sqrt(5.75)},
      {"1 3 1 0.5 3 0 0 1 1 2 -1", std::sqrt(2 + 6 / 3.875)},
      {"1 2 -2", 1.5},
      {"0.1 1 5", 1.1 + 1 / 4.75},
      {"1 1 1 0.1 0.01 0.001", 1.624 + 1 / 3.972 + 1 / (3.972 * 3.972)},
      {"0.1 0.15 -2 0.025", std::sqrt(1.6 / 0.7)},
      {"2 1 -1 3 0.5 0.75", std::sqrt(3.7)}};
  for (int formula = 1; const auto& [coefficients, index] : formulas) {
    const std::vector<TableRow> rows =
        read(fmt::format("DATA:\n  - type: formula {}\n    wavelength_range: 1 2\n    coefficients: {}\n",
                         formula++, coefficients));
    EXPECT_NEAR(rows.front().index.real(), index, 1e-12) << coefficients;
    EXPECT_DOUBLE_EQ(rows.back().frequency, si_vacuum.speed / 1e-6);
  }
}

TEST_F(OpticalTables, AreRefusedIfTheySaySomethingElse) {
  for (const auto& [header, cause] : std::vector<std::pair<std::string, const char*>>{
           {"wl,Psi,Delta", "'Psi' stands over the column that would be n"},
           {"wl,tan(Ψ),cos(Δ)", "'tan(Ψ)'"},
           {"wl,R,T", "'R'"},
           {"gold,film,index", "not in the usual order"},
           {"wl,n,alpha (1/cm)", "'alpha (1/cm)'"},
           {"wl,n,Extinction (1/cm)", "'Extinction (1/cm)'"},
           {"wl,n,k x 1000", "'k x 1000'"},
           {"wl,n-1,k", "'n-1'"},
           {"wl,n,e2", "'e2'"},
           {"wl,imag,real", "'imag'"},
           {"wl,eps,tan delta", "'tan delta'"},
           {"wl,no,ne", "could both be the n"},
           {"angle,n,k", "must be a wavelength"},
           {"energy,n,k", "needs a unit"},
           {"wavelength (eV),n,k", "does not agree"},
           {"eV\nwavelength,n,k", "does not agree"},
           {"omega (THz),n,k", "cycles or radians"},
           {"wavelength (mil),n,k", "'mil'"},
           {"gold data (eV)", "'eV' may be the unit"},
           {"# Dielectric function of gold", "in doubt"},
           {"# Psi and Delta", "in doubt"},
           {"film\neV\nRT", "in doubt"},
           {"film\nHartree\nnk", "'Hartree'"},
           {"DATA:\n  - type: tabulated n2\n    data:", "'tabulated n2' is none of"},
           {"DATA:\n  - type: tabulated nk\n    data: |\n      0.4 1\n#",
            "a.csv:4:1: error: a row of this type has 3"}}) {
    const std::string text = header + (header.starts_with("DATA") ? "" : "\n0.5,2,1\n");
    EXPECT_THAT([&] { read(text); }, testing::ThrowsMessage<InputError>(HasSubstr(cause))) << text;
  }
  EXPECT_THAT([&] { read("wl,n,k\n0.5,2,\n"); },
              testing::ThrowsMessage<InputError>(HasSubstr("(k) is empty")));
  EXPECT_THAT([&] { read("n,k\n2,1\n"); },
              testing::ThrowsMessage<InputError>(HasSubstr("no column is left")));
  EXPECT_THAT([&] { read("eV\n1,2\n", Vacuum{}); },
              testing::ThrowsMessage<InputError>(HasSubstr("'units: si'")));
}

TEST_F(OpticalTables, AreRefusedIfTheyAreMagnetic) {
  for (const std::string headings :
       {"mu',mu''", "u',u''", "μ₁,μ₂", "Re(mu),Im(mu)", "Real permeability,mu_i"}) {
    const std::string start = "wl,e1,e2," + headings + "\n0.5,3,4,";
    expect_rows(start + "1,0", {{0.5, {2, 1}}});
    for (const char* values : {"2,0", "1,1"}) {
      EXPECT_THAT([&] { read(start + values); },
                  testing::ThrowsMessage<InputError>(HasSubstr("is a permeability")))
          << start << values;
    }
  }
  expect_rows("wl (\u00B5m),n,k,u(n),mu (1/cm)\n0.5,2,1,0.1,7", {{0.5, {2, 1}}});
}

TEST_F(OpticalTables, WarnOfAHeadingThatIsTakenByPosition) {
  expect_rows("Wellenlänge (nm);Brechzahl;k\n500;2;1\n", {{0.5, {2, 1}}});
  EXPECT_THAT(diagnostics_.warnings(), testing::ElementsAre(HasSubstr("'Brechzahl' is taken as n")));
}

}  // namespace
}  // namespace stencilsim::fdtd
