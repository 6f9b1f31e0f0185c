// Damaged input is read or refused: any other exception fails, and under the sanitizers so does any fault.
// --gtest_random_seed=N tries other inputs.
#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include "solver/case/document.hpp"
#include "solver/case/examples.hpp"
#include "solver/fdtd/materials/index_database.hpp"
#include "solver/fdtd/materials/optical_table.hpp"
#include "solver/fdtd/sources/sample_file.hpp"
#include "solver/geometry/arrays/array_file.hpp"
#include "solver/models.hpp"
#include "tests/solver/case/data_file.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using Texts = std::vector<std::string>;

const Texts extreme_numbers{"0",     "-1",   "1",      "0.5",   "3",      "1e-9",   "1e12", "-1e12", "1e19",
                            "1e-40", "1e40", "1e-300", "1e300", "-1e308", "5e-324", "inf",  "-inf"};

class Fuzz : public testing::Test {
 protected:
  std::size_t below(std::size_t end) { return random_() % end; }
  const std::string& any_of(const Texts& texts) { return texts[below(texts.size())]; }

  /// Damages a text with a few cuts, copies, changed bytes and inserted words.
  std::string damaged(std::string text, const Texts& words) {
    for (std::size_t edits = 1 + below(3); edits > 0; --edits) {
      const std::size_t at = below(text.size() + 1);
      switch (below(6)) {
        case 0:
          text.erase(at, below(10) == 0 ? text.size() : 1 + below(8));
          break;
        case 1:
          text.insert(below(text.size() + 1), text.substr(at, below(40)));
          break;
        case 2:
          text.replace(at, 1, 1, static_cast<char>(below(256)));
          break;
        case 3:
          text = with_an_extreme_number(text);
          break;
        default:
          text.replace(at, below(2), any_of(words));
      }
    }
    return text;
  }

  std::string with_an_extreme_number(std::string text) {
    std::vector<std::size_t> starts;
    for (std::size_t at = 0; (at = text.find_first_of("0123456789", at)) != std::string::npos;
         at = text.find_first_not_of(number_characters, at))
      starts.push_back(at);
    if (starts.empty()) return text;
    const std::size_t at = starts[below(starts.size())];
    return text.replace(at, text.find_first_not_of(number_characters, at) - at, any_of(extreme_numbers));
  }

  /// Expects each input to be read or to throw Refusal. Both outcomes must be common, or the inputs reach too
  /// little of the reader.
  template <class Refusal>
  static void expect_read_or_refused(int trials, const std::function<std::string()>& make,
                                     const std::function<void(const std::string&)>& read) {
    int refused = 0;
    for (int trial = 0; trial < trials; ++trial) {
      const std::string input = make();
      try {
        read(input);
      } catch (const Refusal&) {
        ++refused;
      } catch (const std::exception& other) {
        ADD_FAILURE() << other.what() << " on " << testing::PrintToString(input);
      }
    }
    EXPECT_THAT(refused, testing::AllOf(testing::Gt(trials / 50), testing::Lt(trials - trials / 50)));
  }

  Scratch scratch_;

 private:
  static constexpr const char* number_characters = "0123456789.";
  std::mt19937 random_{static_cast<unsigned>(GTEST_FLAG_GET(random_seed))};
};

TEST_F(Fuzz, CaseText) {
  const Texts words{"[",  "]",    "{",     "}",     ",", ": ",   "- ",     "? ",    "\n", "\n  ",
                    "\t", "'",    "\"",    "\\",    "#", "|",    ">",      "!",     "%",  "&a ",
                    "*a", "<<: ", "---\n", "...\n", "~", "none", "\u00A0", "\uFEFF"};
  Texts seeds{
      "model: fdtd\ngrid: {cells: &a 9, size: *a}\ntime:\n  <<: [&b {end: 1}, *b]\n  step: \"1 ? 2 : 3\"\n"};
  for (const Example& example : examples())
    seeds.emplace_back(example.text.substr(example.text.find("\nmodel:") + 1));
  const schema::Type table = key_table(models());
  const auto read = [&](const std::string& text) {
    Diagnostics diagnostics;
    diagnostics.attempt([&] { read_document(text, "case.yaml", {}, table, diagnostics); });
    diagnostics.throw_if_failed();
  };
  expect_read_or_refused<InputError>(400, [&] { return damaged(any_of(seeds), words); }, read);
}

TEST_F(Fuzz, CaseNumbers) {
  const std::string box =
      "model: fdtd\nunits: normalized\ngrid: {size: [7, 7], spacing: 0.25, origin: [0, 0]}\n";
  const Texts seeds{box + R"(pml: {thickness: 0.75}
polarization: te
materials:
  a: {epsilon: 2 + x / 9, mu: 1.5, conductivity: 0.1, debye: [{strength: 1, time: 2}]}
  b: {index: 2, drude: [{frequency: 1, damping: 0.1}], lorentz: [{strength: 1, wavelength: 2, damping: 0.1}]}
geometry:
  - {shape: ellipse, center: [3.5, 3.5], radii: [0.3, 0.2], angle: 30, material: a}
  - {shape: ring, center: [3.5, 3.5], radii: [0.1, 0.2], material: b}
sources: [{type: plane-wave, min: [2, 2], max: [5, 5], angle: 20, amplitude: 2, waveform: {type: gaussian, frequency: 0.3, bandwidth: 0.2, delay: 1}}]
monitors:
  - {type: scattering, frequencies: {from: 0.2, to: 0.4, count: 2}}
  - {type: far-field, min: [1.25, 1.25], max: [5.75, 5.75], wavelengths: [3], angles: 4}
time: {end: 2, courant: 0.9, decay: 0.1}
)",
                    box + R"(boundary: {y: periodic}
bloch: [0, 0.05]
materials: {a: {index: 0.5, extinction: 2, frequency: 0.3}}
geometry: [{shape: circle, center: [5, 1], radius: 0.6, material: a}]
sources:
  - {type: plane-wave, from: [3, 0], to: [3, 7], direction: +x, waveform: {type: gaussian, frequency: 0.3}}
  - {type: beam, from: [4, 0], to: [4, 7], focus: [2, 3], waist: 2, angle: 170, waveform: {type: sine, frequency: 0.4}}
monitors:
  - {name: in, type: port, from: [3.5, 0], to: [3.5, 7], frequencies: [0.3], orders: [-1, 0]}
  - {type: port, from: [5, 0], to: [5, 7], frequencies: [0.3], orders: [0, 1], relative_to: in}
time: {end: 2}
)",
                    box + R"(boundary: {y: periodic}
pml: {cells: 3}
materials: {a: {epsilon: 4}}
geometry:
  - {shape: rectangle, min: [-9, 2], max: [9, 3], material: a}
  - {shape: circle, center: [3, 1], radius: 0.3, material: pec, repeat: {count: [2, 2], step: [0.5, 3]}}
  - {shape: polygon, vertices: [[3, 0], [4, 1], [3, 1.5]], material: a}
  - {shape: rectangle, center: [3, 4], size: [1, 0.5], angle: 10, material: a}
sources:
  - {type: mode, from: [1, 1], to: [1, 4], direction: +x, order: 0, waveform: {type: ricker, frequency: 0.3}}
  - {type: line, from: [1.5, 2], to: [1.5, 3], profile: 2 * y, waveform: {type: sine, frequency: 0.3, ramp: 2}}
  - {type: point, position: [1, 2.5], waveform: {type: gaussian, frequency: 0.3}}
monitors:
  - {type: transmission, input: {from: [2, 1], to: [2, 4]}, output: {from: [5, 1], to: [5, 4]}, frequencies: 0.3}
  - {type: resonances, position: [3, 2.5], band: [0.2, 0.4], after: 1}
  - {type: field-map, min: [2, 2], max: [3, 3], frequencies: 0.3}
  - {type: probe, position: [3, 3], every: 0.5}
  - {type: energy, log: {from: 0.5, count: 3}}
snapshots: {times: [1, 2], min: [1, 1], max: [4, 4], stride: 2}
time: {steps: 400, step: 0.1}
)",
                    R"(model: cahn-hilliard
grid: {cells: [12, 10], spacing: 1, center: [0, 0]}
free_energy: {type: double-well, scale: 0.25, wells: [-1, 1]}
kappa: 2
mobility: 1 - 0.5 * c^2
domain: [{shape: circle, center: [0, 0], radius: 5}, {shape: formula, inside: x > 3, subtract: true}]
contact_angle: 60
initial: {value: 0.1, noise: 0.05, shapes: [{shape: ellipse, center: [1, 1], radii: [2, 1], value: 0.9}]}
seed: 4
monitors: [{type: droplets, count: 3}, {type: probe, position: [1, 1]}]
time: {end: 2, tolerance: 0.001}
)",
                    R"(model: cahn-hilliard
grid: {size: [8, 6], cells: 8}
free_energy: {type: flory-huggins, chi: 3, lengths: [1, 2]}
kappa: 1
thermal_noise: 0.001
long_range: 0.1
initial: 0.5 + 0.1 * sin(x)
monitors: [{type: structure-factor, every: 0.1}]
time: {steps: 10, step: 0.001}
)"};
  for (const std::string& seed : seeds) ASSERT_EQ(errors_of(seed), "");
  EXPECT_THAT(errors_of(seeds[0], {"time.courant=1e-9"}), testing::HasSubstr("hardly moves in a time step"));
  const auto set_up = [](const std::string& text) {
    if (const std::string errors = errors_of(text); !errors.empty()) throw InputError(errors);
  };
  expect_read_or_refused<InputError>(60, [&] { return with_an_extreme_number(any_of(seeds)); }, set_up);
}

TEST_F(Fuzz, Formulas) {
  const Texts seeds{"2.5 mm + x * (1 - 3e-2)", "x < 1 and not x == 2 ? min(1, x, 3) : -x^2",
                    "sqrt(abs(x)) / atan2(x, 1 m) ** pi", "if(x, mod(x, 2), 1 S/m)"};
  Texts words{"(", ")", ",", "?", ":", "x", ".", "e", " GHz", " \u00B5m", "S/m", ".inf", " "};
  for (const Operation& operation : operations()) words.emplace_back(operation.name);
  const auto evaluate = [](const std::string& text) {
    const Formula formula = parse_formula(text, {}, std::array{Variable{"x", dimension::length}}).formula;
    EXPECT_EQ(
        std::bit_cast<std::uint64_t>(formula(0.5)),
        std::bit_cast<std::uint64_t>(
            parse_formula("(" + text + ")", {}, std::array{Variable{"x", dimension::length}}).formula(0.5)));
  };
  expect_read_or_refused<FormulaError>(3000, [&] { return damaged(any_of(seeds), words); }, evaluate);
}

TEST_F(Fuzz, CsvFiles) {
  const Texts seeds{"time (ns),value,note\n0,1.5,\"a\nb\"\n2,-3\n", "sep=;\n;v;t\n;A;us\n0;1,5;2\n1;3;4,25\n",
                    "# t / s  value\n0 1\n2 3\n"};
  const Texts words{",", ";", "\t",   " ",     "\n",   "\r",       "\"",    "#",
                    "(", ")", "time", "value", "sep=", "\xFF\xFE", "\u2212"};
  const auto read = [&](const std::string& text) {
    for (const Point sample : fdtd::read_sample_file(DataFile(text).key(), si_vacuum))
      EXPECT_FALSE(std::isnan(sample[0]) || std::isnan(sample[1]));
  };
  expect_read_or_refused<InputError>(1000, [&] { return damaged(any_of(seeds), words); }, read);
}

TEST_F(Fuzz, OpticalTables) {
  const Texts seeds{"wl (nm),n\n400,1\n600,2\n\nwl,k\n400,0.1\n500,0.3\n", "film\neV\ne1e2\n1 2 3\n2 3 4\n",
                    "DATA:\n  - type: formula 2\n    range: 1 2\n    coefficients: 0 1 0.1\n  - type: "
                    "tabulated k\n    data: |\n      1 0\n      2 1\n"};
  const Texts words{",", ";", "\t",    " ",   "\n", "#",    "(", ")", "-",
                    "n", "k", "index", "eps", "'",  "cm-1", "/", ":", "["};
  const auto read = [&](const std::string& text) {
    const DataFile file(text);
    Diagnostics diagnostics;
    const std::vector<fdtd::TableRow> rows =
        rows_of(fdtd::is_database_page(text, file.key())
                    ? fdtd::read_database_page(text, file.key(), si_vacuum)
                    : fdtd::read_optical_table(text, file.key(), si_vacuum, diagnostics));
    EXPECT_TRUE(std::ranges::is_sorted(rows, {}, &fdtd::TableRow::frequency));
  };
  expect_read_or_refused<InputError>(300, [&] { return damaged(any_of(seeds), words); }, read);
}

TEST_F(Fuzz, Matrices) {
  const Texts seeds{"1,2,3\n4,5,6\n", "x,2,1,0\n0,1,2,3\n1,4,5,6\n", ",V1,V2\na,1,2\nb,3,4\n",
                    "# a b\n1 2\n3 4\n"};
  const Texts words{",", ";", " ", "\n", "\"", "#", "nan", "y", "0"};
  const auto read = [&](const std::string& text) {
    try {
      const Pixels pixels = read_text_array(scratch_.write("a.csv", text));
      EXPECT_EQ(std::ssize(pixels.values), pixels.extent.cells());
    } catch (const ArrayFileError& error) {
      throw InputError(error.what());
    }
  };
  expect_read_or_refused<InputError>(300, [&] { return damaged(any_of(seeds), words); }, read);
}

TEST_F(Fuzz, NpyFiles) {
  using namespace std::string_literals;
  const Texts headers{"{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }\n",
                      "{'descr': '>i2', 'fortran_order': True, 'shape': (1, 4, 5), }\n"};
  const Texts words{"'",  ",",  "(", ")",     "[",          "f2",
                    "u1", "1,", "0", "99999", "4294967296", "18446744073709551615"};
  const auto make = [&] {
    const std::string header = damaged(any_of(headers), words);
    const std::string bytes =
        "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + std::string(48, '\xFC');
    return below(4) == 0 ? damaged(bytes, words) : bytes;
  };
  const auto read = [&](const std::string& bytes) {
    std::istringstream stream(bytes);
    const Pixels pixels = read_npy(stream, static_cast<double>(bytes.size()));
    EXPECT_EQ(std::ssize(pixels.values), pixels.extent.cells());
    EXPECT_LE(pixels.values.size(), bytes.size());
  };
  expect_read_or_refused<ArrayFileError>(1000, make, read);
}

}  // namespace
}  // namespace stencilsim
