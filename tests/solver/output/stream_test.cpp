// The output stream alone, without a model or OpenMP's threads, so that it can run under TSan.
#include <gmock/gmock.h>

#include <cstring>

#include "kernels/cpu/host_device.hpp"
#include "solver/output/hdf5_handle.hpp"
#include "solver/output/output_stream.hpp"
#include "tests/support/scratch.hpp"

namespace stencilsim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Writer, RunsJobsInOrderAndPassesOnAFailure) {
  std::vector<int> done;
  Writer writer([] {});
  for (int i = 0; i < 500; ++i) writer.post([&done, i] { done.push_back(i); });
  const Writer::Ticket failing = writer.post([] { throw OutputError("disk full"); });
  EXPECT_THAT([&] { writer.wait_for(failing); }, ThrowsMessage<OutputError>("disk full"));
  EXPECT_THROW(writer.post([] {}), OutputError);
  EXPECT_EQ(done.size(), 500);
  EXPECT_TRUE(std::ranges::is_sorted(done));
}

class Streams : public testing::Test {
 protected:
  static constexpr int points = 8;
  static constexpr int frames = 20;
  using Values = std::array<float, points>;

  OutputStream open_stream() {
    folder_.take();
    const FrameFormat format{{{"u", "1"}}, Precision::float32, {points, 0, 1}, {1, 0, 1}, "m", "s"};
    return {Team::alone(),
            &folder_,
            {{"rows", {"time"}}},
            FrameOutput{format,
                        make_frame_ring(*device_, format.frame_bytes(), frames),
                        {"mask", "1"},
                        std::vector<float>(points)}};
  }

  static void add_frame_of(float value, OutputStream& stream) {
    Values values{};
    values.fill(value);
    stream.add_frame(value, [&](std::byte* buffer) { std::memcpy(buffer, values.data(), sizeof values); });
  }

  [[nodiscard]] Values stored_frame(int index) const {
    const hdf5::Handle file(
        H5Fopen((scratch_.path() / file_names::frame(index)).c_str(), H5F_ACC_RDONLY, H5P_DEFAULT), H5Fclose);
    Values values{};
    hdf5::checked(H5Dread(hdf5::Handle(H5Dopen2(file, "u", H5P_DEFAULT), H5Dclose), H5T_NATIVE_FLOAT, H5S_ALL,
                          H5S_ALL, H5P_DEFAULT, values.data()));
    return values;
  }

  Scratch scratch_;
  Folder folder_{{.path = scratch_.path(), .has_frames = true}};
  std::unique_ptr<Device> device_ = cpu::open_host(DeviceKind::cpu, {.threads = 1});
};

TEST_F(Streams, KeepEveryFrameAndRowWhileTheRingIsReused) {
  OutputStream stream = open_stream();
  std::string rows = "time\n";
  for (int i = 0; i < frames; ++i) {
    add_frame_of(static_cast<float>(i), stream);
    stream.add_rows(0, {1.0 * i});
    rows += std::to_string(i) + '\n';
    // The run's own thread enters files in the folder's list too.
    write_whole_text(folder_.claim("note"), rows);
    if (i == frames / 2) {
      EXPECT_EQ(stream.sync().frame_times.size(), i + 1);
    }
  }
  stream.flush();
  for (int i = 0; i < frames; ++i) EXPECT_THAT(stored_frame(i), testing::Each(i));
  EXPECT_EQ(read_file(scratch_.path() / "rows.csv"), rows);
  EXPECT_THAT(read_file(scratch_.path() / file_names::index), HasSubstr(file_names::frame(frames - 1)));
}

TEST_F(Streams, StopTheLoopWhenAFileCannotBeWritten) {
  OutputStream stream = open_stream();
  stream.add_file({"map.h5", [](const Destination&) { throw OutputError("disk full"); }});
  const auto add_frames = [&] {
    for (int i = 0; i < frames; ++i) add_frame_of(0, stream);
  };
  EXPECT_THAT(add_frames, ThrowsMessage<OutputError>("disk full"));
}

}  // namespace
}  // namespace stencilsim
