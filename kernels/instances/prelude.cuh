// What a generated kernel is compiled with. These headers and all that they include have to do with the part
// of the standard library that jit/standard_library.cuh has.
#pragma once

#include "kernels/cuda/map_kernels.cuh"
#include "kernels/cuda/rare_feature.hpp"
#include "kernels/cuda/tile_kernel.cuh"
#include "kernels/expression/operation.hpp"
#include "kernels/generated/rule_data.hpp"
#include "kernels/march/gpu_kernel.cuh"
#include "kernels/rules/cahn_hilliard_modes.hpp"
#include "kernels/rules/te.hpp"
#include "kernels/rules/tm.hpp"
