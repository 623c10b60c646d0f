# Cargo builds the command, and decides for itself what is out of date.
set(PARLENS_COMMAND "${PROJECT_BINARY_DIR}/bin/parlens" PARENT_SCOPE)
add_custom_target(parlens-command ALL
  COMMAND "${CMAKE_COMMAND}" -E env "LLVM_SYS_${PARLENS_LLVM_VERSION}1_PREFIX=${LLVM_INSTALL_PREFIX}"
          "${CARGO}" build --release --locked --package parlens --no-default-features
          --features "llvm-${PARLENS_LLVM_VERSION}" --target-dir "${PARLENS_CARGO_TARGET_DIR}"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/bin"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${PARLENS_CARGO_TARGET_DIR}/release/parlens" "${PROJECT_BINARY_DIR}/bin"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Building the parlens command"
  USES_TERMINAL VERBATIM)
add_dependencies(parlens-command parlens-core)
