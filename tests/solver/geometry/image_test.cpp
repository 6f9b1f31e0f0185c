#include "solver/geometry/image.hpp"

#include <gmock/gmock.h>
#include <hdf5_hl.h>
#include <png.h>

#include "solver/case/document.hpp"
#include "solver/output/hdf5_handle.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class Images : public testing::Test {
 protected:
  [[nodiscard]] Image image(const std::string& keys) const {
    Diagnostics diagnostics;
    const Value root =
        read_document(keys, folder_.path() / "case.yaml", {}, schema::record(image_keys()), diagnostics);
    diagnostics.throw_if_failed();
    return {root, Mesh{{Axis{30, 0.1}, Axis{20, 0.1}}}};
  }
  [[nodiscard]] Column values_of(const std::string& bytes) const {
    return image("file: " + folder_.write("array", bytes).filename().string()).pixels().values;
  }
  [[nodiscard]] std::string error_of(const std::string& bytes) const {
    try {
      return testing::PrintToString(values_of(bytes));
    } catch (const InputError& error) {
      return error.what();
    }
  }

  static std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                         const std::string& fortran = "False") {
    const std::string header =
        "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
    return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
  }
  /// Of two by two pixels.
  static std::string png(png_uint_32 format, const void* pixels, const void* palette = nullptr) {
    png_image about{
        .version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = format, .colormap_entries = 2};
    std::string bytes(1000, '\0');
    png_alloc_size_t size = bytes.size();
    png_image_write_to_memory(&about, bytes.data(), &size, 0, pixels, 0, palette);
    return bytes.substr(0, size);
  }

  Scratch folder_;
};

TEST_F(Images, ComeFromNpyFilesOfAnyTypeAndOrder) {
  EXPECT_THAT(values_of(npy("|u1", "(2, 3)", "\1\2\3\4\5\xFF")), ElementsAre(1, 2, 3, 4, 5, 255));
  EXPECT_THAT(values_of(npy("|i1", "(2, 3)", "\1\2\3\4\5\xFF", "True")), ElementsAre(1, 3, 5, 2, 4, -1));
  EXPECT_THAT(values_of(npy(">i2", "(1, 1, 2)", "\1\2\xFF\xFE")), ElementsAre(258, -2));
  EXPECT_THAT(values_of(npy("<f2", "(1, 2)", "\0\x3E\0\xC0"s)), ElementsAre(1.5, -2));
  EXPECT_THAT(values_of(npy(">f4", "(1, 1)", "\x3F\xC0\0\0"s)), ElementsAre(1.5));
  EXPECT_THAT(values_of(npy("<f8", "(1, 1)", "\0\0\0\0\0\0\xF8\x3F"s)), ElementsAre(1.5));
}

TEST_F(Images, ComeFromPngFilesAsAViewerShowsThem) {
  EXPECT_THAT(values_of(png(PNG_FORMAT_GRAY, "\1\2\3\4")), ElementsAre(3, 4, 1, 2));
  const std::array<png_uint_16, 4> deep{1, 258, 40000, 65535};
  EXPECT_THAT(values_of(png(PNG_FORMAT_LINEAR_Y, deep.data())), ElementsAre(40000, 65535, 1, 258));
  EXPECT_THAT(values_of(png(PNG_FORMAT_RGBA, "\xFF\0\0\xFF\0\xFF\0\xFF\7\7\7\xFF\0\0\0\0")),
              ElementsAre(7, 255, 76, 150));
  EXPECT_THAT(values_of(png(PNG_FORMAT_RGB_COLORMAP, "\0\1\1\1", "\5\5\5\x09\x09\x09")),
              ElementsAre(9, 9, 5, 9));
}

TEST_F(Images, ComeFromHdf5FilesByNameOrAsTheOnlyArray) {
  const std::array<hsize_t, 3> shape{1, 2, 2};
  const std::array values{1, 2, 3, -4};
  hdf5::Handle file(H5Fcreate((folder_.path() / "a.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT),
                    H5Fclose);
  H5LTmake_dataset_int(file, "start", 3, shape.data(), values.data());
  H5LTmake_dataset_int(file, "x", 1, shape.data(), values.data());
  file.close();
  EXPECT_THAT(image("file: a.h5").pixels().values, ElementsAre(1, 2, 3, -4));
  EXPECT_THAT(image("{file: a.h5, dataset: start}").pixels().values, ElementsAre(1, 2, 3, -4));
  EXPECT_THAT([&] { return image("{file: a.h5, dataset: strat}"); },
              testing::ThrowsMessage<InputError>(HasSubstr("did you mean 'start'")));
  EXPECT_THAT(error_of(read_file(folder_.path() / "a.h5").substr(0, 900)), HasSubstr("damaged"));
}

TEST_F(Images, AreRefusedWithTheReason) {
  EXPECT_THAT(error_of("1, 2\n3, 4\n"), HasSubstr("not an HDF5, .npy or PNG"));
  EXPECT_THAT(error_of(npy("<f8", "(2, 3)", "short")), HasSubstr("cut short"));
  EXPECT_THAT(error_of(npy("<c16", "(2, 3)", "")), HasSubstr("'<c16'"));
  EXPECT_THAT(error_of(npy("|u1", "(3,)", "abc")), HasSubstr("rows and columns"));
  EXPECT_THAT(error_of(npy("|u1", "(9000000, 9000000)", "")), HasSubstr("memory"));
  EXPECT_THAT(error_of(png(PNG_FORMAT_GRAY, "\1\2\3\4").substr(0, 50)), HasSubstr("damaged"));
}

TEST_F(Images, AreRefusedBeforeAFalseHeaderTakesMemory) {
  EXPECT_THAT(error_of(npy("<f8", "(3000, 3000)", "")), HasSubstr("(3000, 3000), but the file is cut short"));
  // A header of 3000 by 3000 grey pixels with its checksum, and the start of their data.
  EXPECT_THAT(
      error_of(
          "\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR\0\0\x0B\xB8\0\0\x0B\xB8\x08\0\0\0\0\x54\x7E\xAA\xA5\0\0\0\0IDAT"s),
      HasSubstr("(3000, 3000), but the file is cut short"));
}

TEST_F(Images, GiveEachPointItsPixelAlsoOnEdges) {
  const Image pixels =
      image("file: " + folder_.write("a.npy", npy("|u1", "(2, 3)", "\1\1\3\4\5\6")).string());
  EXPECT_EQ(pixels.at({0.1 * 10, 0.1 * 10}), 5);
  EXPECT_EQ(pixels.at({3, 2}), 6);
  EXPECT_EQ(pixels.at({3.01, 1}), std::nullopt);
  std::vector<Image::Run> runs;
  pixels.cut(0, runs);
  ASSERT_EQ(runs.size(), 2U);
  EXPECT_EQ(runs[1].value, 3);
  EXPECT_THAT(runs[0].x.high, testing::AllOf(testing::Lt(2), testing::Gt(1.99999)));
  EXPECT_GE(runs[1].x.high, 3);
}

}  // namespace
}  // namespace stencilsim
