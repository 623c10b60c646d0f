# The importer, which the plugin and the command share. PARLENS_BRIDGE_DIR holds the headers that cargo generated.
add_library(parlens-importer STATIC
  BodyImporter.cpp
  ConstantImporter.cpp
  Export.cpp
  KindImporter.cpp
  ModuleImporter.cpp
  SymbolImporter.cpp
  TypeImporter.cpp)
target_include_directories(parlens-importer PUBLIC .)
target_include_directories(parlens-importer SYSTEM PUBLIC "${PARLENS_BRIDGE_DIR}")
target_compile_options(parlens-importer PUBLIC -ffunction-sections -fdata-sections -fno-semantic-interposition)
target_link_libraries(parlens-importer PUBLIC parlens-llvm)
set_target_properties(parlens-importer PROPERTIES POSITION_INDEPENDENT_CODE ON
                      ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
