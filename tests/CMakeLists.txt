find_package(GTest REQUIRED)
include(GoogleTest)

add_library(test_support STATIC support/devices.cpp support/scratch.cpp support/thread_team.cpp)
target_link_libraries(test_support PUBLIC stencilsim::kernels GTest::gmock GTest::gtest_main)

add_subdirectory(library)
if(STENCILSIM_LIBRARY_ONLY)
  return()
endif()

# The kernels' tests link neither HDF5 nor YAML: the library stands alone.
file(GLOB kernel_tests CONFIGURE_DEPENDS kernels/*.cpp)
add_executable(kernel_tests ${kernel_tests})
target_link_libraries(kernel_tests PRIVATE test_support stencilsim_rules)
target_compile_options(kernel_tests PRIVATE ${STENCILSIM_SANITIZED_LOOPS})
if(STENCILSIM_WITH_CUDA)
  target_sources(kernel_tests PRIVATE kernels/wide_rule.cu)
endif()
gtest_discover_tests(kernel_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)

find_package(HDF5 REQUIRED COMPONENTS C HL)
find_package(PNG REQUIRED)
add_library(case_runner STATIC support/case_runner.cpp)
target_link_libraries(case_runner PUBLIC test_support stencilsim_solver hdf5::hdf5_hl hdf5::hdf5)
target_compile_definitions(case_runner PUBLIC STENCILSIM_CONFIGS="${PROJECT_SOURCE_DIR}/configs")

file(GLOB_RECURSE solver_tests CONFIGURE_DEPENDS solver/*.cpp app/*.cpp)
add_executable(solver_tests ${solver_tests})
target_link_libraries(solver_tests PRIVATE case_runner PNG::PNG)
target_compile_definitions(solver_tests PRIVATE STENCILSIM_PROGRAM="$<TARGET_FILE:stencilsim>"
  STENCILSIM_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
if(MPIEXEC_EXECUTABLE AND STENCILSIM_MPI)
  target_compile_definitions(solver_tests PRIVATE STENCILSIM_MPIRUN="${MPIEXEC_EXECUTABLE}")
else()
  target_compile_definitions(solver_tests PRIVATE STENCILSIM_MPIRUN="")
endif()
target_compile_definitions(solver_tests PRIVATE STENCILSIM_HAS_MINIZIP=$<TARGET_EXISTS:minizip::minizip>)
add_dependencies(solver_tests stencilsim)
compile_by_folder(solver_tests solver)

# Long runs through code that shorter tests reach too. scripts/sanitize leaves them out.
string(JOIN : long_physics
  Absorbers.DoNotAmplifyBoundWaves/*
  Absorbers.NeverGiveARandomPassiveCaseEnergy/*
  Absorbers.ReturnLittleAroundABody/*
  Absorption.IsThePowerThatABoxMisses/*
  Bands.LetALibraryGuideEndQuietlyAtThePlainStep/*
  Bench.HasARowForEachCaseAndNoneForAGridThatDoesNotFit/*
  BlochCell.GivesTheSameBitsHoweverItsStepsAreGrouped/*
  BlochCell.HasTheFieldsOfARealSupercell/*
  BlochCell.OfOneRowRingsAtTheFoldedLightLine/*
  DefaultStep.MissesNoPulseAndNoPeriod/*
  DefaultStep.DoesNotAmplifyShortWavesEvenBesideStiffDiffusion/*
  DeviceExamples.*
  KerrEffect.KeepsTheEnergyOfACavity/*
  KerrEffect.MakesAFaintThirdHarmonicAtSecondOrder/*
  KerrEffect.OfTheExampleFollowsTheMakerFringe/*
  Domains.HoldTheDropOfTheExampleAtItsAngle/*
  Domains.LetAContactLineSlideAlongARoundWall/*
  Domains.SeparateInTheTOfPfhub/*
  FlatLayers.BalanceThePowersAtTheBoxInLossyGround/*
  FlatLayers.GiveARodItsWidthsFromEitherSideAtSecondOrder/*
  FlatLayers.ReflectAnyWaveformAsFresnelSays/*
  FlatLayers.ShapeTheFarFieldOfALineCurrent/*
  FlatLayers.GoldWireOnGlassHasItsExactWidths/*
  Gradients.OfFluxesPhasorsAndTheLdosAreThoseOfDifferences/*
  Gradients.WaitForAModeThatOnlyTheAdjointRunWakes/*
  InPieces.NoisyVolumesKeepTheirBits/*
  InPieces.SparseVolumesKeepTheirBits/*
  InPieces.TypedEquationsKeepTheirBits/*
  Interfaces.MovedByAFractionOfACellHardlyChangeAResult/*
  Interfaces.NeverGiveARandomClosedBoxEnergy/*
  Interfaces.OfARodFarBelowAWavelengthAreNotDisturbedByTheAbsorber/*
  Interfaces.OfAThinFilmDoNotDependOnItsSlant/*
  Interfaces.OfPecAndOfCopperAreConformal/*
  Interfaces.OfSilverAreRightInTheInfrared/*
  Interfaces.OfSilverAreRightThroughThePlasmon/*
  Interfaces.OfWaterAreStableAndRightInTe/*
  Kinetics.OfADissolvingDropDoNotDependOnTheMethod/*
  Kinetics.OfARippleAreCapillaryWithExplicitMethods/*
  Materials.StayStable*
  MediaFormulas.OfRoughSoil*
  MixtureBits.*
  MixtureMaterials.KeepTheirMassOverTheManyStagesOfFloat32/*
  MixtureMaterials.SettleAtTheBinodalOfFloryHuggins/*
  MixtureMaterials.SurviveADeepQuench/*
  Mixtures.SeparateAsPfhub1Says/*
  ModeIndices.AreThoseOfADispersiveSlabAtAnyTilt*
  Patterns.OfABlockCopolymerStopAtTheirPeriod/*
  Patterns.OfAPolymerBlendCoarsen/*
  Patterns.RipenAsTheCubeRootOfTime/*
  Optimizations.FindTheQuarterWaveMirror/*
  Optimizations.ImproveEachExample/*
  PeriodicExamples.*
  Ports.FindTheComplexModesOfGuidesSideBySide/*
  Ports.GiveFresnelsCoefficients/*
  Ports.LdosIsOneInAnUnboundedMaterial/*
  Ports.ShareAWaveAmongTheEqualModesOfDistantGuides/*
  Resume.AnExtendedSpectrumOfASteadySourceEqualsTheLongerOne/*
  Resume.WavesGiveTheSameBytesHoweverOftenTheyAreStopped/*
  SharpLine.GetsItsLorentzianHoweverLooseTheDecay/*
  SharpLine.ThatASineIsStillFillingGetsAWarning/*
  SharpLine.ThatIsCutShortGetsAWarningWithItsError/*
  Solids.AsThinWallsLetNothingThrough
  Solids.HaveTheirVolumesAndAreas
  Solids.KeepTheirAreasAtCornersAndWhenThin
  Spectra.OfAPlasmonInASlotCarryItsPower/*
  SteepLight.IsReflectedAsFresnelSays/*
  Sweep.CallsThatAreOutOfTimeStillFinishItBitByBit/*
  TeEnergies.DoNotGrowFromAHardSourceOnAnOutline/*
  ThermalNoise.HasTheVarianceOfEquipartition*
  TiltedModes.*
  Transforms.ConvergeAtFourthOrder/*
  Transforms.SeparateACornerOfTheCustenExample/*
  Transforms.SolveTheProblemOfRkcOnAnyRectangle/*
  TypedExamples.*
  Terms.SampleTheBoltzmannWeightUnderNoise/*
  Volumes.ABedDrawsInALiquidThatWetsIt/*
  Volumes.ASpinodalIsBicontinuousUnlessOnePhaseIsScarce/*
  Volumes.AThreadBreaksOnlyIfItsRippleIsLongerThanItsCircumference/*
  Volumes.AWaveDecaysAtItsExactRateWithEveryMethodAndKindOfSide/*
  Volumes.NoThirdPhaseFormsWhereWettedGrainsTouch/*
  WaveExamples.MetalNanowireHasItsPlasmon/*
  WaveExamples.MieCylinderConvergesAtSecondOrder/*
  WaveExamples.RingResonatorRingsAtTheRootsOfItsDeterminant/*
  WaveExamples.WaveguideBendAgreesWithMeep/*
  Waves.FadeInTheLossyBlockOfThePointSourceExample/*
  Waves.FollowTheGuideOfTheCrystalExample*)
gtest_discover_tests(solver_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST TEST_FILTER -${long_physics})
gtest_discover_tests(solver_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST TEST_FILTER ${long_physics}
  PROPERTIES LABELS long-physics)

# The system's Python comes first, since scripts/test installs the modules there.
find_program(STENCILSIM_PYTHON python3 HINTS /usr/bin)
if(STENCILSIM_PYTHON AND NOT STENCILSIM_SANITIZE)
  add_test(NAME JsonSchema COMMAND ${STENCILSIM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/app/schema_test.py $<TARGET_FILE:stencilsim>)
  set_tests_properties(JsonSchema PROPERTIES SKIP_RETURN_CODE 77)
endif()

if(NOT STENCILSIM_SANITIZE)
  add_test(NAME Packages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/package_test.sh ${CMAKE_CPACK_COMMAND} ${PROJECT_BINARY_DIR})
endif()

if(STENCILSIM_PYTHON_PACKAGE)
  add_test(NAME PythonPackage COMMAND ${STENCILSIM_PACKAGE_PYTHON} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(PythonPackage PROPERTIES ENVIRONMENT
    "STENCILSIM=$<TARGET_FILE:stencilsim>;PYTHONPATH=${PROJECT_BINARY_DIR}/python;PYTHONDONTWRITEBYTECODE=1")
endif()

add_subdirectory(docs)

# No test runs this program, which prints the table of docs/validation.md, so it is built only on request.
add_executable(validation EXCLUDE_FROM_ALL validation.cpp)
target_link_libraries(validation PRIVATE case_runner)

# These targets spend their time in the solver, and optimising them would only slow the build.
foreach(target case_runner solver_tests validation)
  target_compile_options(${target} PRIVATE -O0)
endforeach()

# libgomp is not clean under TSan, so only the output stream runs under it, built from the few files that it needs.
if(STENCILSIM_SANITIZE STREQUAL thread)
  set(stream_sources
    kernels/core/device.cpp kernels/core/host_limits.cpp kernels/core/team.cpp kernels/cpu/host_device.cpp solver/case/text/diagnostics.cpp
    tests/solver/output/stream_test.cpp tests/support/scratch.cpp)
  foreach(name archive bare_names checksum csv_file file_list files folder frame_file frame_series output_stream writer xdmf)
    list(APPEND stream_sources solver/output/${name}.cpp)
  endforeach()
  list(TRANSFORM stream_sources PREPEND ${PROJECT_SOURCE_DIR}/)
  find_package(fmt REQUIRED)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  add_executable(stream_tests ${stream_sources})
  target_include_directories(stream_tests PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(stream_tests PRIVATE GTest::gmock GTest::gtest_main OpenMP::OpenMP_CXX fmt::fmt hdf5::hdf5_hl hdf5::hdf5)
  compile_by_folder(stream_tests)
endif()
