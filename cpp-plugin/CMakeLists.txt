# The public headers, with the one that cargo generates, in one folder of the build tree.
set(PARLENS_INCLUDE_DIR "${PROJECT_BINARY_DIR}/include")
file(GLOB public_headers CONFIGURE_DEPENDS include/parlens/*.h)
foreach(header IN LISTS public_headers)
  cmake_path(GET header FILENAME name)
  configure_file("${header}" "${PARLENS_INCLUDE_DIR}/parlens/${name}" COPYONLY)
endforeach()

# Cargo decides for itself what is out of date.
set(core_library "${PARLENS_CARGO_TARGET_DIR}/release/libparlens_core.a")
set(bridge_dir "${CMAKE_CURRENT_BINARY_DIR}/bridge")
set(copy_headers "")
set(bridge_headers "")
macro(copy_bridge_header from to)
  list(APPEND copy_headers COMMAND "${CMAKE_COMMAND}" "-DFROM=${PARLENS_CARGO_TARGET_DIR}/cxxbridge/${from}" "-DTO=${to}"
       -P "${CMAKE_CURRENT_SOURCE_DIR}/CopyBridgeHeader.cmake")
  list(APPEND bridge_headers "${to}")
endmacro()
foreach(header rust/cxx.h parlens-core/src/ir/records.rs.h parlens-core/src/bridge/results.rs.h
               parlens-core/src/ir/kinds.rs.h parlens-core/src/bridge/instructions.rs.h parlens-core/src/bridge/mod.rs.h)
  copy_bridge_header("${header}" "${bridge_dir}/${header}")
endforeach()
copy_bridge_header(parlens-core/src/bridge/results.rs.h "${PARLENS_INCLUDE_DIR}/parlens/Results.h")
add_custom_target(parlens-core
  COMMAND "${CARGO}" rustc --release --locked --package parlens-core --lib --crate-type staticlib
          --target-dir "${PARLENS_CARGO_TARGET_DIR}"
  ${copy_headers}
  BYPRODUCTS "${core_library}" ${bridge_headers}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Building the Rust core"
  USES_TERMINAL VERBATIM)

set(PARLENS_BRIDGE_DIR "${bridge_dir}")
add_subdirectory(import)
add_dependencies(parlens-importer parlens-core)

add_library(Parlens SHARED
  src/Checks.cpp
  src/Configuration.cpp
  src/Diagnostics.cpp
  src/ExtInfo.cpp
  src/HostVersion.cpp
  src/InstrDelta.cpp
  src/InstrTypes.cpp
  src/MPICallIndex.cpp
  src/MPIClassifier.cpp
  src/MPISymbols.cpp
  src/MPIUsage.cpp
  src/PipelineWatcher.cpp
  src/RMAStatistics.cpp
  src/Registration.cpp
  src/ReportPass.cpp)
add_dependencies(Parlens parlens-core)
target_include_directories(Parlens PUBLIC include)
target_include_directories(Parlens SYSTEM PUBLIC "${PARLENS_INCLUDE_DIR}")
target_compile_definitions(Parlens PRIVATE PARLENS_VERSION="${PROJECT_VERSION}")
# The host supplies LLVM. Its functions must be bound lazily, so that a host of another version can load the plugin
# for long enough to be told so.
target_link_libraries(Parlens PUBLIC parlens-llvm PRIVATE parlens-importer "${core_library}")
target_link_options(Parlens PRIVATE LINKER:--gc-sections LINKER:--as-needed LINKER:-z,lazy LINKER:-Bsymbolic-functions
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(Parlens PROPERTIES LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
