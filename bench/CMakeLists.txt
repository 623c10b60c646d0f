add_executable(parlens-time-analyses DirectMethods.cpp TimeAnalyses.cpp)
target_link_libraries(parlens-time-analyses PRIVATE Parlens LLVM)
