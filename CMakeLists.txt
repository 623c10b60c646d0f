cmake_minimum_required(VERSION 3.25)
project(Parlens VERSION 0.1.0 LANGUAGES C CXX)

set(PARLENS_LLVM_VERSION 22 CACHE STRING "The major version of the LLVM whose tools will load the plugin")
set(PARLENS_CARGO_TARGET_DIR "${PROJECT_SOURCE_DIR}/target" CACHE PATH "Where cargo builds the Rust code")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

find_package(LLVM "${PARLENS_LLVM_VERSION}.1" CONFIG REQUIRED HINTS "/usr/lib/llvm-${PARLENS_LLVM_VERSION}")

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

# How to compile against LLVM's headers.
add_library(parlens-llvm INTERFACE)
separate_arguments(llvm_definitions UNIX_COMMAND "${LLVM_DEFINITIONS}")
target_include_directories(parlens-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(parlens-llvm INTERFACE ${llvm_definitions} -fno-exceptions -fno-rtti)

# The command's build script sets this, and gets the importer alone. That must never call cargo.
if(PARLENS_BRIDGE_DIR)
  add_subdirectory(cpp-plugin/import)
  return()
endif()

find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
add_subdirectory(cpp-plugin)
add_subdirectory(cli)
include(packaging/Install.cmake)
add_subdirectory(examples/plugin EXCLUDE_FROM_ALL)
add_subdirectory(bench EXCLUDE_FROM_ALL)
add_subdirectory(lit-tests/plugins EXCLUDE_FROM_ALL)
