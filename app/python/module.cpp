// stencilsim._native, which _native.pyi describes. The package's Python files give it its public face.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "app/python/interrupts.hpp"
#include "app/python/job.hpp"
#include "solver/case/text/text_file.hpp"

namespace stencilsim::python {
namespace {

namespace nb = nanobind;
using Array = nb::ndarray<nb::numpy, nb::c_contig>;

std::string string_of(nb::handle bytes) {
  const auto held = nb::cast<nb::bytes>(bytes);
  return {held.c_str(), held.size()};
}

/// Messages may quote a file's name or text, which need not be UTF-8.
nb::object text_of(const std::string& text) {
  return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
}

/// Hands values over to NumPy without a copy.
template <class Value>
Array array_of(std::vector<Value> values, const std::vector<std::size_t>& shape, nb::dlpack::dtype type) {
  auto held = std::make_unique<std::vector<Value>>(std::move(values));
  void* const data = held->data();
  const nb::capsule owner(held.release(), [](void* one) noexcept {
    const std::unique_ptr<std::vector<Value>> freed(static_cast<std::vector<Value>*>(one));
  });
  return {data, shape.size(), shape.data(), owner, nullptr, type};
}

Array column_of(std::vector<double> values) {
  const std::size_t size = values.size();
  return array_of(std::move(values), {size}, nb::dtype<double>());
}

/// The scales, and then the fields. Each is a name, values and a unit.
nb::object stack_of(FieldStack& stack) {
  const FrameFormat& format = stack.format;
  const auto type = format.precision == Precision::float32 ? nb::dtype<float>() : nb::dtype<double>();
  std::vector shape{stack.planes.size()};
  nb::list scales;
  scales.append(nb::make_tuple(stack.axis.name, column_of(stack.planes), stack.axis.unit));
  for (const auto& [name, scale] : format.scales()) {
    shape.push_back(scale.count);
    scales.append(nb::make_tuple(name, column_of(scale.points()), format.length_unit));
  }
  nb::list fields;
  for (std::size_t i = 0; const auto& [name, unit] : format.fields) {
    fields.append(nb::make_tuple(name, array_of(std::move(stack.fields[i++]), shape, type), unit));
  }
  return nb::make_tuple(nb::tuple(scales), fields);
}

nb::dict dict_of(RunResults results) {
  nb::dict tables;
  for (const auto& [name, table] : results.tables) {
    nb::dict columns;
    for (const std::string& column : table.columns())
      columns[text_of(column)] = column_of(table.column(column));
    tables[text_of(name)] = columns;
  }
  nb::dict maps;
  for (auto& [name, stack] : results.maps) maps[text_of(name)] = stack_of(stack);
  nb::dict all;
  all["summary"] = text_of(results.summary.to_json());
  all["tables"] = tables;
  all["maps"] = maps;
  all["frames"] = results.frames ? stack_of(*results.frames) : nb::none();
  all["setup"] = results.setup ? stack_of(*results.setup) : nb::none();
  return all;
}

/// `callback` has to outlive the result.
Watch watch_by(const nb::callable& callback) {
  return [&callback](double fraction, const std::string& details) {
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    callback(fraction, details);
  };
}

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release others_may_run;
  return work();
}

void make_job(Job* place, nb::handle text, nb::handle source, const std::vector<std::string>& overrides,
              const nb::dict& files, const std::string& device, int threads,
              const std::optional<std::string>& gpu_memory) {
  CaseText given{string_of(text), string_of(source), overrides, {}};
  for (const auto [name, bytes] : files)
    given.files[nb::cast<std::string>(name)] = std::make_shared<const std::string>(string_of(bytes));
  without_gil([&] { return new (place) Job(given, {device, threads, gpu_memory}); });
}

void bind_job(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Job>(module, "Job")
      .def("__init__", &make_job, "text"_a, "source"_a, "overrides"_a, "files"_a, "device"_a, "threads"_a,
           "gpu_memory"_a.none())
      .def_prop_ro("design_shape",
                   [](const Job& job) -> nb::object {
                     const std::optional<Extent> pixels = job.design_pixels();
                     if (!pixels) return nb::none();
                     return nb::make_tuple(pixels->height, pixels->width);
                   })
      .def("run_in_memory",
           [](Job& job, const nb::callable& watch) {
             return dict_of(without_gil([&] { return job.run_in_memory(watch_by(watch)); }));
           })
      .def("run_in_folder",
           [](Job& job, nb::handle folder, bool force, bool resume, const nb::callable& watch) {
             const FolderChoice choice{
                 string_of(folder), resume ? Earlier::resume : (force ? Earlier::replace : Earlier::refuse)};
             without_gil([&] { job.run_in_folder(choice, watch_by(watch)); });
           })
      .def("take_notes", [](Job& job) {
        nb::list notes;
        for (const std::string& note : job.take_notes()) notes.append(text_of(note));
        return notes;
      });
}

/// Raises the class of this name in stencilsim.errors for each `Error`.
template <class Error>
void translate(const char* name) {
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* its_name) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error& error) {
          const nb::object kind =
              nb::module_::import_("stencilsim.errors").attr(static_cast<const char*>(its_name));
          PyErr_SetObject(kind.ptr(), text_of(error.what()).ptr());
        }
      },
      const_cast<char*>(name));
}

}  // namespace
}  // namespace stencilsim::python

NB_MODULE(_native, module) {
  using namespace stencilsim;
  using namespace stencilsim::python;
  translate<InputError>("CaseError");
  translate<BlowUp>("BlowUp");
  translate<DeviceError>("DeviceError");
  translate<OutputError>("OutputError");
  module.attr("version") = std::string(version());
  module.attr("format_version") = format_version;
  module.def("read_case_file", [](nb::handle path) {
    const std::string text = read_text_file(string_of(path));
    return nb::bytes(text.data(), text.size());
  });
  module.def("count_interrupts", &count_interrupts);
  bind_job(module);
}
