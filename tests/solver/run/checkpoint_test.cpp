#include <gmock/gmock.h>

#include <fstream>

#include "kernels/dispatch.hpp"
#include "solver/output/folder.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Absorbers, two kinds of poles, a plane wave, and every kind of state that monitors have.
const std::string scatterer = R"(model: fdtd
units: normalized
grid: {cells: [83, 70], spacing: 0.05}
materials:
  glass: {index: 1.5, conductivity: 0.01}
  metal: {drude: [{frequency: 2, damping: 0.1}], lorentz: [{strength: 1, frequency: 1.5, damping: 0.2}]}
geometry:
  - {shape: circle, center: [1.7, 1.7], radius: 0.3, material: glass}
  - {shape: circle, center: [2.5, 1.8], radius: 0.25, material: metal}
sources:
  - {type: plane-wave, min: [1, 1], max: [3.1, 2.5], angle: 20, waveform: {type: gaussian, frequency: 1, bandwidth: 3}}
monitors:
  - {type: probe, position: [2.1, 1.6]}
  - {type: energy, every: 1}
  - {type: scattering, frequencies: [0.8, 1]}
  - {type: resonances, position: [1.7, 1.6], band: [0.3, 2], after: 4}
  - {name: map, type: field-map, frequencies: [1]}
snapshots: {every: 2}
time: {end: 12}
)";

const std::string slab = R"(model: fdtd
units: normalized
grid: {cells: [120, 5], spacing: 0.05}
boundary: {x: pml, y: periodic}
materials: {glass: {index: 2}}
geometry: [{shape: rectangle, min: [3, -1], max: [3.5, 1], material: glass}]
sources:
  - {type: line, from: [1, 0], to: [1, 0.25], waveform: {type: gaussian, frequency: 0.6, bandwidth: 2}}
monitors:
  - {type: transmission, input: {from: [2, 0], to: [2, 0.25]}, output: {from: [5, 0], to: [5, 0.25]}, frequencies: [0.5, 0.7]}
  - {type: probe, position: [4, 0.1], every: 0.5}
snapshots: {every: 4}
time: {end: 16}
)";

const std::string blend = R"(model: cahn-hilliard
grid: {cells: [37, 26], spacing: 1}
kappa: 1
initial: {value: 0.1, noise: 0.2}
monitors: [{type: energy, every: 2.5}]
snapshots: {every: 5}
time: {end: 20}
)";

class Resume : public CaseTest {
 protected:
  /// Resumes the run again and again, each time for a single advance. Returns the number of calls.
  int run_in_pieces(const std::string& yaml, const Overrides& overrides) {
    int calls = 1;
    while (resume(yaml, overrides, true).status == "stopped") ++calls;
    return calls;
  }

  Summary resume(const std::string& yaml, const Overrides& overrides, bool stops_at_once = false) {
    return resume_on(*open(), yaml, overrides, stops_at_once);
  }

  Summary resume_on(Device& device, const std::string& yaml, const Overrides& overrides, bool stops_at_once) {
    results_.summary = run_in_folder(read_for_cpu(yaml, overrides), device, {folder(), Earlier::resume},
                                     {.is_asked_to_stop = [=] { return stops_at_once; }});
    return results_.summary;
  }

  void expect_same_as_unbroken(const std::string& yaml, const Overrides& overrides) {
    const Results whole = run(yaml, overrides);
    int compared = 0;
    for (const std::string& name : Folder::listed_in(whole.folder->path())) {
      if (name == file_names::summary || name == file_names::checkpoint) continue;
      EXPECT_TRUE(read_file(folder() / name) == read_file(whole.folder->path() / name)) << name;
      ++compared;
    }
    EXPECT_GE(compared, 7);
    EXPECT_EQ(results_.frame_count(), whole.frame_count());
    EXPECT_EQ(results_.summary.counters.steps, whole.summary.counters.steps);
    EXPECT_EQ(results_.summary.counters.evaluations, whole.summary.counters.evaluations);
    EXPECT_EQ(results_.summary.warnings, whole.summary.warnings);
  }

  void start_over() { results_.folder = std::make_shared<Scratch>(); }
  [[nodiscard]] const std::filesystem::path& folder() const { return results_.folder->path(); }
  [[nodiscard]] const Results& results() const { return results_; }

 private:
  Results results_{std::make_shared<Scratch>(), {}};
};

TEST_P(Resume, WavesGiveTheSameBytesHoweverOftenTheyAreStopped) {
  for (const Overrides& overrides :
       {Overrides{}, Overrides{"polarization=te", "precision=float64", "checkpoint=none"}}) {
    start_over();
    EXPECT_GT(run_in_pieces(scatterer, overrides), 20);
    expect_same_as_unbroken(scatterer, overrides);
  }
}

TEST_P(Resume, KeepsComplexFieldsBetweenTwoRefillsOfTheirMargins) {
  const std::string waveform = "waveform: {type: gaussian, frequency: 1, bandwidth: 3}";
  const Overrides overrides{
      "polarization=te",
      "boundary={x: pml, y: periodic}",
      "bloch=[0, 0.1]",
      "geometry.1.center=[2.5, 0.1]",
      "snapshots.fields=[hz, ex_im]",
      "sources=[{type: plane-wave, from: [0.7, 0], to: [0.7, 3.5], direction: +x, " + waveform +
          "}, {type: beam, from: [3.5, 0], to: [3.5, 3.5], focus: [2, 2], waist: 0.8, " + waveform + "}]",
      "monitors.2={type: port, from: [1, 0], to: [1, 3.5], frequencies: [1], orders: [-1, 0]}",
      "monitors.2.relative_to=port"};
  EXPECT_GT(run_in_pieces(scatterer, overrides), 20);
  expect_same_as_unbroken(scatterer, overrides);
}

TEST_P(Resume, StopsInTheReferenceRunAndAfterItAndAtAnEarlyEnd) {
  const Overrides overrides{"time={end: 100, decay: 1e-4}"};
  EXPECT_GT(run_in_pieces(slab, overrides), 30);
  EXPECT_LT(results().summary.counters.time, 50);
  expect_same_as_unbroken(slab, overrides);
}

TEST_P(Resume, ARunThatHasConvergedKeepsItsEndAndItsStaticField) {
  const std::string charging = "sources.0={type: point, position: [1.8, 0.1], component: ex, waveform: "
                               "{type: formula, value: exp(-4 * (t - 2)^2)}}";
  const Overrides longer{"polarization=te", charging, "snapshots=none", "time={end: 200, decay: 1e-6}"};
  const Summary first =
      resume(slab, {"polarization=te", charging, "snapshots=none", "time={end: 100, decay: 1e-6}"});
  EXPECT_LT(first.counters.time, 100);
  EXPECT_EQ(resume(slab, longer).counters.steps, first.counters.steps);
  EXPECT_EQ(results().table("transmission"), run(slab, longer).table("transmission"));
}

TEST_P(Resume, ARunThatHadDecayedDrawsTheSamePreviewWithoutAStep) {
  const Overrides overrides{"polarization=te", "time={end: 200, decay: 1e-3}"};
  EXPECT_LT(resume(slab, {"polarization=te", "time={end: 100, decay: 1e-3}"}).counters.time, 100);
  resume(slab, overrides);
  expect_same_as_unbroken(slab, overrides);
}

TEST_P(Resume, AFitOfResonancesComesAfterACheckpointAndStopsBetweenItsParts) {
  const std::string cavity = R"(model: fdtd
units: normalized
precision: float64
grid: {cells: 5, spacing: 1}
boundary: pec
sources: [{type: point, position: [1, 1], waveform: {type: ricker, frequency: 0.2}}]
monitors: [{type: resonances, position: [2, 1], band: [0.1, 0.3], after: 700}]
snapshots: none
time: {end: 1400}
)";
  bool has_stepped = false;
  bool was_safe = false;
  run_in_folder(read_for_cpu(cavity), *open({.threads = 1}), {folder()},
                {.is_asked_to_stop =
                     [&] { return was_safe = has_stepped && exists(folder() / file_names::checkpoint); },
                 .progress = [&](const Progress& progress) { has_stepped = progress.fraction == 1; }});
  EXPECT_TRUE(was_safe);
  EXPECT_EQ(read_file(folder() / "resonances.csv"), "frequency,q,amplitude,error\n");
  for (const char* status : {"stopped", "stopped", "finished"})
    EXPECT_EQ(resume_on(*open({.threads = 1}), cavity, {}, true).status, status);
  const Table whole = run(cavity).table("resonances");
  EXPECT_GT(whole.at("frequency").size(), 3);
  EXPECT_EQ(results().table("resonances"), whole);
}

TEST_P(Resume, EachIntegratorGivesTheSameBytes) {
  for (const char* setting :
       {"time.method=rkc", "time.method=etdrk4", "time.step=0.7", "thermal_noise=0.001"}) {
    SCOPED_TRACE(setting);
    start_over();
    EXPECT_GT(run_in_pieces(blend, {setting}), 5);
    expect_same_as_unbroken(blend, {setting});
  }
}

TEST_P(Resume, AnExtendedRunEqualsTheLongerOneWithItsReference) {
  resume(slab, {"time.end=8"});
  EXPECT_GT(run_in_pieces(slab, {}), 20);
  expect_same_as_unbroken(slab, {});
}

TEST_P(Resume, AnExtendedSpectrumOfASteadySourceEqualsTheLongerOne) {
  const std::string sine = "sources.0.waveform={type: sine, frequency: 0.6}";
  resume(slab, {sine, "time.end=12"});
  run_in_pieces(slab, {sine});
  expect_same_as_unbroken(slab, {sine});
}

TEST_P(Resume, MovesToTheReferenceEngineAndBack) {
  resume(scatterer, {"time.end=5"});
  resume_on(*open_device(DeviceKind::reference), scatterer, {"time.end=8"}, false);
  resume(scatterer, {});
  const Column expected = run(scatterer).frame("ez").values;
  EXPECT_LE(largest_difference(results().frame("ez").values, expected), 1e-5 * largest_magnitude(expected));
}

TEST_P(Resume, RefusesOtherPhysicsByNameButNotAnotherSpelling) {
  const Scratch data;
  const std::string pulse =
      "sources.0.waveform={type: samples, file: " + data.write("w.csv", "0,0\n1,1\n2,0\n").string() + "}";
  resume(slab, {pulse, "params.n=2", "materials.glass.index=n", "time.end=8"});
  const auto attempt = [&](const char* change) { return [=, this] { resume(slab, {pulse, change}); }; };
  EXPECT_THAT(attempt("materials.glass.index=2.5"),
              ThrowsMessage<InputError>(HasSubstr("materials.glass.index is 2.5, but was 2")));
  EXPECT_THAT(attempt("monitors.0.frequencies=[0.5]"),
              ThrowsMessage<InputError>(HasSubstr("monitors.0.frequencies")));
  EXPECT_THAT(attempt("time.end=4"), ThrowsMessage<InputError>(HasSubstr("time.end")));
  EXPECT_NO_THROW(attempt("materials.glass.index=4/2")());
  static_cast<void>(data.write("w.csv", "0,0\n1,2\n2,0\n"));
  EXPECT_THAT(attempt("time.end=20"), ThrowsMessage<InputError>(HasSubstr("sources.0.waveform.file")));
}

TEST_P(Resume, NoFlippedByteOfACheckpointGivesAWrongNumber) {
  const Overrides longer{"time.end=7.5", "time.step=0.5"};
  const std::string expected = read_file(run(blend, longer).folder->path() / "energy.csv");
  resume(blend, {"time.end=5", "time.step=0.5"});
  const Scratch original;
  copy(folder(), original.path(), std::filesystem::copy_options::recursive);
  const std::string bytes = read_file(folder() / file_names::checkpoint);
  int noticed = 0;
  for (std::size_t at = 0; at < bytes.size(); at += bytes.size() / 60) {
    std::string damaged = bytes;
    damaged[at] ^= 0x10;
    std::ofstream(folder() / file_names::checkpoint, std::ios::binary) << damaged;
    try {
      resume(blend, longer);
      EXPECT_EQ(read_file(folder() / "energy.csv"), expected) << at;
      start_over();
      copy(original.path(), folder(), std::filesystem::copy_options::recursive);
    } catch (const OutputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("checkpoint.h5 is damaged"));
      EXPECT_EQ(read_file(folder() / "energy.csv"), read_file(original.path() / "energy.csv"));
      ++noticed;
    }
  }
  EXPECT_GT(noticed, 30);
}

TEST_P(Resume, KeepsItsFramesThroughAnExtensionThatAddsNone) {
  resume(blend, {"time.end=1", "snapshots={times: [0.5]}"});
  resume(blend, {"time.end=2", "snapshots={times: [3]}"});
  resume(blend, {"time.end=4", "snapshots={times: [3]}"});
  ASSERT_EQ(results().frame_count(), 2);
  EXPECT_EQ(results().frame("c", 0).time, 0.5);
  EXPECT_EQ(results().frame("c", 1).time, 3);
}

TEST_P(Resume, GoesOnWithoutDeletedFramesButNotWithAChangedTable) {
  resume(blend, {"time.end=10"});
  remove(folder() / file_names::frame(1));
  resume(blend, {"time.end=15"});
  EXPECT_THAT(read_file(folder() / file_names::index),
              testing::AllOf(HasSubstr("000003.h5"), testing::Not(HasSubstr("000001.h5"))));
  std::fstream(folder() / "energy.csv", std::ios::in | std::ios::out) << "T";
  EXPECT_THAT([&] { resume(blend, {}); },
              ThrowsMessage<InputError>(HasSubstr("energy.csv has been changed")));
}

INSTANTIATE_ON_TUNED_DEVICES(Resume);

}  // namespace
}  // namespace stencilsim
