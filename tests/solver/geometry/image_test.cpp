#include "solver/geometry/shapes/image.hpp"

#include <gmock/gmock.h>
#include <hdf5_hl.h>
#include <png.h>

#include "solver/case/document.hpp"
#include "solver/case/text/words.hpp"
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
  /// The bytes of a PNG file of two by two pixels.
  static std::string png(png_uint_32 format, const void* pixels, const void* palette = nullptr) {
    png_image about{
        .version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = format, .colormap_entries = 2};
    std::string bytes(1000, '\0');
    png_alloc_size_t size = bytes.size();
    png_image_write_to_memory(&about, bytes.data(), &size, 0, pixels, 0, palette);
    return bytes.substr(0, size);
  }

  /// The pixels of a dataset `c` of shorts, once `describe` has added to its file.
  [[nodiscard]] Column values_in_hdf5(const std::vector<hsize_t>& shape, const std::vector<short>& values,
                                      const std::function<void(hid_t)>& describe) const {
    hdf5::Handle file(H5Fcreate((folder_.path() / "a.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT),
                      H5Fclose);
    H5LTmake_dataset_short(file, "c", static_cast<int>(shape.size()), shape.data(), values.data());
    describe(file);
    file.close();
    return image("file: a.h5").pixels().values;
  }
  static void add_scale(hid_t file, unsigned axis, const char* name, const Column& points) {
    const hsize_t count = points.size();
    H5LTmake_dataset_double(file, name, 1, &count, points.data());
    H5DSattach_scale(hdf5::Handle(H5Dopen2(file, "c", H5P_DEFAULT), H5Dclose),
                     hdf5::Handle(H5Dopen2(file, name, H5P_DEFAULT), H5Dclose), axis);
  }
  static void add_numbers(hid_t file, const char* attribute, const Column& numbers) {
    H5LTset_attribute_double(file, "c", attribute, numbers.data(), numbers.size());
  }

  const Column one_to_six_{1, 2, 3, 4, 5, 6};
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

TEST_F(Images, FollowTheOrderAndDirectionOfTheirAxes) {
  const auto with_axes = [](const char* first, const Column& down, const char* second, const Column& across) {
    return [=](hid_t file) {
      add_scale(file, 0, first, down);
      add_scale(file, 1, second, across);
    };
  };
  EXPECT_EQ(values_in_hdf5({2, 3}, {4, 5, 6, 1, 2, 3}, with_axes("y", {1, 0}, "x", {0, 1, 2})), one_to_six_);
  EXPECT_EQ(values_in_hdf5({2, 3}, {3, 2, 1, 6, 5, 4}, with_axes("a", {0, 0}, "b", {2, 1, 0})), one_to_six_);
  EXPECT_EQ(values_in_hdf5({3, 2}, {6, 3, 5, 2, 4, 1}, with_axes("X_um", {2, 1, 0}, "z", {1, 0})),
            one_to_six_);
  EXPECT_EQ(values_in_hdf5({2, 3, 1}, {1, 2, 3, 4, 5, 6}, with_axes("y", {0, 1}, "x", {0, 1, 2})),
            one_to_six_);
  EXPECT_EQ(values_in_hdf5({3, 2, 1}, {1, 4, 2, 5, 3, 6}, [](hid_t /*file*/) {}), one_to_six_);
  EXPECT_EQ(values_of(npy("|u1", "(3, 2, 1)", "\1\4\2\5\3\6")), one_to_six_);
  EXPECT_THAT([&] { return values_in_hdf5({1, 3}, {1, 2, 3}, with_axes("y", {0}, "x", {0, 1, 5})); },
              testing::ThrowsMessage<InputError>(HasSubstr("along 'x' are not evenly spaced")));
  EXPECT_THAT([&] { return values_in_hdf5({2, 1}, {1, 2}, with_axes("time", {0, 1}, "x", {0})); },
              testing::ThrowsMessage<InputError>(HasSubstr("runs along 'time'")));
}

TEST_F(Images, FollowTheCoordinatesBesideThem) {
  const auto beside = [](const char* name, const std::vector<hsize_t>& shape, const Column& points) {
    return [=](hid_t file) {
      H5LTmake_dataset_double(file, name, static_cast<int>(shape.size()), shape.data(), points.data());
    };
  };
  EXPECT_EQ(values_in_hdf5({2, 3}, {4, 5, 6, 1, 2, 3}, beside("y_um", {2}, {1, 0})), one_to_six_);
  EXPECT_EQ(values_in_hdf5({3, 2}, {1, 4, 2, 5, 3, 6}, beside("x", {3}, {0, 1, 2})), one_to_six_);
  EXPECT_EQ(values_in_hdf5({3, 2}, {3, 6, 2, 5, 1, 4}, beside("x_edges", {1, 4}, {3, 2, 1, 0})), one_to_six_);
  EXPECT_EQ(values_in_hdf5({2, 3}, {1, 2, 3, 4, 5, 6}, beside("y_probe", {2}, {1, 0})), one_to_six_);
  EXPECT_EQ(values_in_hdf5({2, 3}, {1, 2, 3, 4, 5, 6}, beside("y", {5}, {9, 3, 2, 1, 0})), one_to_six_);
  // netCDF's c(i, j) with y(i), which a square's shape does not tell from y(j).
  for (const unsigned axis : {0U, 1U}) {
    const auto auxiliary = [&](hid_t file) {
      add_scale(file, 0, "i", {0, 1});
      add_scale(file, 1, "j", {0, 1});
      beside("y", {2}, {1, 0})(file);
      H5DSattach_scale(hdf5::Handle(H5Dopen2(file, "y", H5P_DEFAULT), H5Dclose),
                       hdf5::Handle(H5Dopen2(file, axis == 0 ? "i" : "j", H5P_DEFAULT), H5Dclose), 0);
    };
    EXPECT_EQ(values_in_hdf5({2, 2}, {1, 2, 3, 4}, auxiliary),
              (axis == 0 ? Column{3, 4, 1, 2} : Column{2, 4, 1, 3}));
  }
}

TEST_F(Images, FollowAttributesThatNameTheirAxes) {
  for (const auto& [object, names] : {std::pair{"c", "x:y"}, {"c", "XY"}, {"/", "x, y"}}) {
    const auto listed = [on = object, text = names](hid_t file) {
      H5LTset_attribute_string(file, on, "axes", text);
    };
    EXPECT_EQ(values_in_hdf5({3, 2}, {1, 4, 2, 5, 3, 6}, listed), one_to_six_) << names;
  }
  const auto standard = [](hid_t file) {
    add_scale(file, 0, "u", {0, 1, 2});
    H5LTset_attribute_string(file, "u", "standard_name", "projection_x_coordinate");
  };
  EXPECT_EQ(values_in_hdf5({3, 2}, {1, 4, 2, 5, 3, 6}, standard), one_to_six_);
}

TEST_F(Images, FollowOrRefuseAttributesOutsideTheConventionsOfNetcdf) {
  const auto with = [&](const char* attribute, const Column& numbers) {
    return values_in_hdf5({1, 2}, {50, -9999}, [&](hid_t file) { add_numbers(file, attribute, numbers); });
  };
  EXPECT_EQ(with("ScaleFactor", {0.5})[0], 25);
  EXPECT_THAT(with("nodata", {-9999}), ElementsAre(50, testing::IsNan()));
  EXPECT_EQ(with("gain", {1})[0], 50);
  EXPECT_EQ(with("offset", {3, 4})[0], 50);
  for (const char* attribute : {"scale", "Gain", "offset"}) {
    EXPECT_THAT([&] { return with(attribute, {0.5}); },
                testing::ThrowsMessage<InputError>(HasSubstr(in_quotes(attribute) + " is 0.5")));
  }
  const auto in_percent = [](hid_t file) { H5LTset_attribute_string(file, "c", "units", "percent"); };
  EXPECT_THAT(values_in_hdf5({1, 1}, {50}, in_percent), ElementsAre(0.5));
}

TEST_F(Images, ComeFromMatlabRowByRow) {
  const auto of_class = [](const char* name) {
    return [=](hid_t file) {
      H5LTset_attribute_string(file, "c", "MATLAB_class", name);
      H5LTmake_dataset_int(file, "vector", 2, std::array<hsize_t, 2>{2, 1}.data(), std::array{0, 1}.data());
    };
  };
  EXPECT_EQ(values_in_hdf5({3, 2}, {1, 4, 2, 5, 3, 6}, of_class("int16")), one_to_six_);
  EXPECT_THAT([&] { return values_in_hdf5({2, 2}, {65, 66, 67, 68}, of_class("char")); },
              testing::ThrowsMessage<InputError>(HasSubstr("real numbers")));
}

TEST_F(Images, AreUnpackedAndLeaveMissingValuesOpen) {
  const auto packed = [](hid_t file) {
    add_numbers(file, "scale_factor", {0.5});
    add_numbers(file, "add_offset", {10});
    add_numbers(file, "_FillValue", {-9});
    add_numbers(file, "missing_value", {7, 8});
    add_numbers(file, "valid_range", {-20, 20});
  };
  const auto open = testing::IsNan();
  EXPECT_THAT(values_in_hdf5({1, 5}, {-2, -9, 8, 20, 21}, packed), ElementsAre(9, open, open, 20, open));
  EXPECT_THAT(values_in_hdf5({1, 2}, {-2, 2},
                             [](hid_t file) { H5LTset_attribute_string(file, "c", "_Unsigned", "true"); }),
              ElementsAre(65534, 2));
  const auto in_words = [](hid_t file) { H5LTset_attribute_string(file, "c", "scale_factor", "0.5"); };
  EXPECT_THAT([&] { return values_in_hdf5({1, 1}, {1}, in_words); },
              testing::ThrowsMessage<InputError>(HasSubstr("scale_factor is not a number")));
}

// The files are from NumPy's savez and savez_compressed.
TEST_F(Images, ComeFromNpzFiles) {
  if (STENCILSIM_HAS_MINIZIP == 0) GTEST_SKIP() << "this build has no minizip";
  const std::string stored = read_file(STENCILSIM_FIXTURES "/arrays/stored.npz");
  const std::string deflated = "file: " STENCILSIM_FIXTURES "/arrays/deflated.npz\n";
  EXPECT_EQ(values_of(stored), one_to_six_);
  EXPECT_EQ(image(deflated + "dataset: c").pixels().values, one_to_six_);
  EXPECT_EQ(image(deflated + "dataset: layer").pixels().values, one_to_six_);
  EXPECT_EQ(image(deflated + "dataset: wide").pixels()(2999, 1), 2999 % 7);
  EXPECT_THAT([&] { return image(deflated); },
              testing::ThrowsMessage<InputError>(HasSubstr("expected c, layer or wide")));
  // c is shaped (nx, ny) and y falls: as vectors in one file, and from meshgrid in the other.
  EXPECT_EQ(image("file: " STENCILSIM_FIXTURES "/arrays/vectors.npz").pixels().values, one_to_six_);
  EXPECT_EQ(image("file: " STENCILSIM_FIXTURES "/arrays/meshgrid.npz\ndataset: c").pixels().values,
            one_to_six_);
  EXPECT_THAT(error_of(stored.substr(0, 300)), HasSubstr("cut short"));
  EXPECT_THAT(error_of(replaced(stored, "\x18\x40", "\x19\x40")), HasSubstr("damaged"));
}

TEST_F(Images, ComeFromAMatrixInText) {
  for (const char* text :
       {"1,2,3\n4,5,6\n", "# c at t\n1.0e0 2 3\n4 5 6", "Sample 3\n\n;1,0;2;3;\r\n;4;5;6;\r\n",
        "Var1,Var2,Var3\n1,2,3\n4,5,6", "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1,2,3\n\"2\",4,5,6",
        ",0,1,2\n0,1,2,3\n1,4,5,6", "y,0.5,1.5,2.5\n9,4,5,6\n8,1,2,3", "x,0,1\n0,1,4\n1,2,5\n2,3,6",
        "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n4 5 6\n1 2 3",
        "# Value units: %\n100 200 300\n400 500 600"}) {
    EXPECT_EQ(values_of(text), one_to_six_) << text;
  }
  EXPECT_THAT(values_of("nan,1\n2,NaN\n"), ElementsAre(testing::IsNan(), 1, 2, testing::IsNan()));
  EXPECT_THAT(values_of("NODATA_value -9\n1 -9 3\n"), ElementsAre(1, testing::IsNan(), 3));
  // Ramps are values, and so is anything under numbered headings.
  for (const char* text :
       {"1,2,3,4\n5,6,7,8\n9,10,11,12\n13,14,15,16", "1,2,3,4\n2,4,6,8\n3,6,9,12\n4,8,12,16",
        "V1,V2,V3,V4\n1,2,3,4\n0,1,0,1\n1,0,0,1\n1,1,0,0"})
    EXPECT_EQ(values_of(text).size(), 16U) << text;
  for (const auto& [text, cause] : std::vector<std::pair<const char*, const char*>>{
           {"x,y,c\n0,0,1\n1,0,2\n", "'x' names a column"},
           {"# x y c\n0 0 1\n1 0 2\n", "'x' names a column"},
           {"1,2,3\n4,5\n", ":2:1: error: column 3 is empty"},
           {"1,2\n4,5,6\n", ":2:1: error: this row is longer"},
           {"#N/A,1,2\n3,4,5\n", "column 1 has '#N/A'"},
           {",1,1,1\n1,1,1,1\n", "holds no coordinates"},
           {"about 1,2\n3,4\n", "column 1 has"},
           {"0,1,2,3\n0.5,0.2,0.1,0\n", "may number the columns"},
           {"0.5,1.5,2.5,3.5\n0,.01,.02,.03\n.04,.05,.06,.07\n", "hold their coordinates"},
           {"0.1,0.2,0.3,0.4\n.3,.1,.4,.2\n.2,.4,.1,.3\n", "hold their coordinates"},
           {"0,1,2,3\n0,0,0,0\n0,1,1,0\n0,0,0,0\n", "may number the columns"},
           {"0,.3,.1\n1,.1,.2\n2,.4,.1\n3,.2,.3\n", "first column may number the rows"},
           {"nan,1,2,3,4\n1,0,1,0,0\n2,1,0,1,0\n3,0,0,1,1\n4,1,1,0,0\n", "leave their corner empty"},
           {"0 0 .3\n1 0 .1\n2 0 .4\n0 1 .1\n1 1 .5\n2 1 .9\n", "list of points"},
           {"0 1 .3\n0 0 .1\n1 1 .4\n1 0 .1\n2 1 .5\n2 0 .9\n", "list of points"},
           {"ncols 3\nnrows 2\nyllcorner 0\n4 5 6\n", "not what its header says"},
           {"1\t1,250\n2\t3\n", "decimals or thousands"}}) {
    EXPECT_THAT(error_of(text), HasSubstr(cause)) << text;
  }
}

TEST_F(Images, AreRefusedWithTheReason) {
  EXPECT_THAT(error_of("II*\0"s), HasSubstr("it is not an HDF5"));
  EXPECT_THAT(error_of("MATLAB 5.0 MAT-file"), HasSubstr("-v7.3"));
  EXPECT_THAT(error_of("CDF\1\0"s), HasSubstr("save it as netCDF-4"));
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
