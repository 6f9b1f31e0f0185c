#include "kernels/core/operations.hpp"
#include "kernels/cuda/maps.cuh"
#include "kernels/rules/cahn_hilliard_modes.hpp"
#include "kernels/rules/phase_field_patterns.hpp"
#include "kernels/rules/surface_area.hpp"

namespace stencilsim::cuda {

using namespace rules;

template struct Maps<PackWindow<float, InDomain<float>>>;
template struct Maps<PackWindow<double, InDomain<double>>>;
template struct Maps<MarkPhases<float>>;
template struct Maps<MarkPhases<double>>;
template struct Maps<PackDeviation<float>>;
template struct Maps<PackDeviation<double>>;
template struct Maps<RingSums>;
template struct RowSums<RangeOf<float>>;
template struct RowSums<RangeOf<double>>;
template struct RowSums<TotalsOf<float>>;
template struct RowSums<TotalsOf<double>>;
template struct RowSums<DoubleWellEnergy<float>>;
template struct RowSums<DoubleWellEnergy<double>>;
template struct RowSums<Response<float>>;
template struct RowSums<Response<double>>;
template struct Maps<Perturb<float, true, false>>;
template struct Maps<Perturb<float, true, true>>;
template struct Maps<Perturb<double, true, false>>;
template struct Maps<Perturb<double, true, true>>;
template struct Maps<Perturb<float, false, false>>;
template struct Maps<Perturb<float, false, true>>;
template struct Maps<Perturb<double, false, false>>;
template struct Maps<Perturb<double, false, true>>;
template struct RowSums<RkcError<float>>;
template struct RowSums<RkcError<double>>;
template struct RowSums<ContourLength<float>>;
template struct RowSums<SurfaceArea<float>>;
template struct RowSums<ContourLength<double>>;
template struct RowSums<SurfaceArea<double>>;

template struct Maps<LoadSamples<float>>;
template struct Maps<LoadSamples<double>>;
template struct Maps<StoreSamples<float>>;
template struct Maps<StoreSamples<double>>;
template struct Maps<Untangle<float, false>>;
template struct Maps<Untangle<double, false>>;
template struct Maps<Untangle<float, true>>;
template struct Maps<Untangle<double, true>>;
template struct Maps<LocalPotential<float, DoubleWellSlope<float>>>;
template struct Maps<LocalPotential<float, SlopeFormula<float>>>;
template struct Maps<LocalPotential<double, DoubleWellSlope<double>>>;
template struct Maps<LocalPotential<double, SlopeFormula<double>>>;
template struct Maps<CompleteModes<float>>;
template struct Maps<CompleteModes<double>>;
template struct Maps<StageFromRate<float>>;
template struct Maps<StageFromRate<double>>;
template struct Maps<EtdStage<float, 1>>;
template struct Maps<EtdStage<double, 1>>;
template struct Maps<EtdStage<float, 2>>;
template struct Maps<EtdStage<double, 2>>;
template struct Maps<EtdStage<float, 3>>;
template struct Maps<EtdStage<double, 3>>;
template struct RowSums<EtdStage<float, 4>>;
template struct RowSums<EtdStage<double, 4>>;
template struct RowSums<EtdLag<float>>;
template struct RowSums<EtdLag<double>>;
template struct RowSums<GradientOfModes<float>>;
template struct RowSums<GradientOfModes<double>>;

}  // namespace stencilsim::cuda
