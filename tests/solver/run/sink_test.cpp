// The in-memory sink against the folder, and the tables that the folder hands to plots.
#include <gmock/gmock.h>

#include <cstring>

#include "solver/models.hpp"
#include "solver/output/csv_reader.hpp"
#include "solver/output/digest.hpp"
#include "solver/run/folder_sink.hpp"
#include "solver/run/run.hpp"
#include "tests/support/case_runner.hpp"
#include "tests/support/thread_team.hpp"

namespace stencilsim {
namespace {

/// Has a reference run, rows during the run and at its end, phasors, and frames of two fields.
const std::string watched_slab = R"(model: fdtd
units: normalized
grid: {cells: [120, 80], spacing: 0.05}
boundary: {x: pml, y: periodic}
materials: {glass: {index: 2}}
geometry: [{shape: rectangle, min: [3, 0.5], max: [3.5, 3], material: glass}]
sources:
  - {type: line, from: [1, 0], to: [1, 4], waveform: {type: gaussian, frequency: 0.6, bandwidth: 2}}
monitors:
  - {type: transmission, input: {from: [2, 0], to: [2, 4]}, output: {from: [5, 0], to: [5, 4]}, frequencies: [0.5, 0.7]}
  - {type: probe, position: [4, 0.1], fields: [ez, hx]}
  - {name: map.1, type: field-map, frequencies: [0.5, 0.6], fields: [ez, hy], min: [2, 1], max: [4, 3]}
snapshots: {every: 4, fields: [ez, hy], stride: 2}
time: {end: 12}
)";

const std::string watched_blend = R"(model: cahn-hilliard
grid: {cells: [37, 26], spacing: 1}
kappa: 1
initial: {value: 0.1, noise: 0.2}
monitors: [{type: energy, every: 1}, {type: structure-factor, every: 2}]
snapshots: {every: 2, fields: [c, mu]}
time: {end: 6}
)";

/// Unlike ==, this tells the zeros apart.
bool have_same_bits(std::span<const double> a, std::span<const double> b) {
  return !a.empty() && a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size_bytes()) == 0;
}

void expect_same_frames(const Results& held, const Results& stored) {
  ASSERT_EQ(held.frame_count(), 4);
  ASSERT_EQ(stored.frame_count(), 4);
  for (const Quantity& field : held.memory->frames.value().format.fields) {
    EXPECT_GT(largest_magnitude(held.frame(field.name).values), 0);
    for (int i = 0; i < held.frame_count(); ++i) {
      const Frame own = held.frame(field.name, i);
      const Frame other = stored.frame(field.name, i);
      EXPECT_EQ(std::tie(own.time, own.x, own.y), std::tie(other.time, other.x, other.y));
      EXPECT_TRUE(have_same_bits(own.values, other.values)) << field.name << ' ' << i;
    }
  }
}

void expect_same_stack(const FieldStack& stack, const Results& stored, const std::string& file) {
  EXPECT_EQ(stack.planes, stored.dataset(file, stack.axis.name));
  for (const Quantity& field : stack.format.fields)
    EXPECT_TRUE(have_same_bits(stack.values(field.name), stored.dataset(file, field.name))) << field.name;
}

void expect_same_results(const Results& held, const Results& stored, std::size_t maps) {
  const RunResults& memory = *held.memory;
  EXPECT_EQ(memory.summary.status, "finished");
  EXPECT_EQ(memory.summary.counters.evaluations, stored.summary.counters.evaluations);
  EXPECT_EQ(memory.summary.reference_evaluations, stored.summary.reference_evaluations);
  EXPECT_EQ(memory.summary.warnings, stored.summary.warnings);
  EXPECT_EQ(memory.tables.size(), 2);
  for (const auto& [name, table] : memory.tables) {
    for (const auto& [column, values] : stored.table(name))
      EXPECT_TRUE(have_same_bits(table.column(column), values)) << name << ' ' << column;
  }
  EXPECT_EQ(memory.maps.size(), maps);
  for (const auto& [name, stack] : memory.maps) expect_same_stack(stack, stored, name + ".h5");
  expect_same_stack(memory.setup.value(), stored, file_names::setup);
  expect_same_frames(held, stored);
}

using Sinks = CaseTest;

TEST_P(Sinks, HoldTheSameBitsForBothModels) {
  for (const char* precision : {"precision=float32", "precision=float64"}) {
    expect_same_results(run_in_memory(read_for_cpu(watched_slab, {precision}), *open()),
                        run(watched_slab, {precision}), 1);
    expect_same_results(run_in_memory(read_for_cpu(watched_blend, {precision}), *open()),
                        run(watched_blend, {precision}), 0);
  }
}

TEST_P(Sinks, HoldTheSameBitsOnRanks) {
  Results held;
  Results stored{std::make_shared<Scratch>()};
  on_ranks(2, [&](Team& team) {
    const auto device = open({.team = &team});
    const Case job = read_case(watched_slab, "case.yaml", {}, models(), [&]() -> Device& { return *device; });
    const Results own = run_in_memory(job, *device);
    const Summary summary = run_in_folder(job, *device, {stored.folder->path()});
    if (!team.leads()) return;
    held = own;
    stored.summary = summary;
  });
  expect_same_results(held, stored, 1);
}

TEST_P(Sinks, InMemoryTakeACaseAgainThatWasReadOnce) {
  const Case job = read_for_cpu(watched_slab);
  const auto device = open();
  MemorySink sink(device->team());
  run_case(job, *device, sink);
  const Summary summary = run_case(job, *device, sink);
  expect_same_results({nullptr, summary, std::make_shared<RunResults>(sink.results())}, run(watched_slab), 1);
}

TEST_P(Sinks, InMemoryKeepWhatCameBeforeAStopOrABlowUp) {
  const auto device = open();
  MemorySink sink(device->team());
  double reached = 0;
  run_case(read_for_cpu(watched_blend), *device, sink,
           {.is_asked_to_stop = [&] { return reached >= 2; },
            .checkpoints_asked_for = [] { return 1; },
            .progress = [&](const Progress& progress) { reached = progress.summary.counters.time; }});
  EXPECT_EQ(sink.results().summary.status, "stopped");
  EXPECT_THAT(sink.results().tables.at("energy").column("time"), testing::ElementsAre(0, 1, 2));

  const Case overflowing = read_for_cpu(watched_slab, {"monitors=[]", "sources.0.amplitude=1e300"});
  EXPECT_THROW(run_case(overflowing, *device, sink), BlowUp);
  EXPECT_EQ(sink.results().summary.status, "diverged");
  EXPECT_THAT(sink.results().frames.value().planes, testing::ElementsAre(0));
}

TEST_P(Sinks, InAFolderReadOnlyLongOrResumedTablesBack) {
  const std::string box = R"(model: fdtd
units: normalized
grid: {cells: [8, 8], spacing: 1}
boundary: pec
sources: [{type: point, position: [3, 3], waveform: {type: sine, frequency: 0.05}}]
monitors: [{type: probe, position: [4, 5], fields: [ez, hx, hy]}]
snapshots: none
time: {steps: 100}
)";
  const Scratch folder;
  const auto device = open({.threads = 1});
  for (const auto& [steps, earlier, is_copied] : {std::tuple{100, Earlier::refuse, true},
                                                  {200, Earlier::resume, false},
                                                  {40'000, Earlier::replace, false}}) {
    const Case job = read_for_cpu(box, {"time.steps=" + std::to_string(steps)});
    FolderSink sink(job, device->team(), {folder.path(), earlier});
    run_case(job, *device, sink);
    const std::shared_ptr<const TableData> table = sink.table(0);
    EXPECT_EQ(dynamic_cast<const MemoryTable*>(table.get()) != nullptr, is_copied) << steps;
    int rows = 0;
    table->for_each_row([&](const TableData::Row&) { ++rows; });
    EXPECT_EQ(rows, steps + 1);
    const Chart& chart = job.problem->output_spec().tables.front().chart;
    EXPECT_EQ(digest_of(*table, chart), digest_of(StoredTable(folder.path() / "probe.csv"), chart));
  }
}

INSTANTIATE_ON_TUNED_DEVICES(Sinks);

}  // namespace
}  // namespace stencilsim
