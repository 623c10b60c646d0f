add_library(ParlensExample MODULE ParlensExample.cpp)
target_link_libraries(ParlensExample PRIVATE Parlens)
