# Copies a header that cxx generated from FROM to TO, if it differs, so that C++ is rebuilt only when the bridge changes.

file(READ "${FROM}" text)
# cxx marks its structures final, but LLVM derives from the result of an analysis in order to inspect it.
string(REGEX REPLACE "(struct [A-Za-z]+) final {" "\\1 {" text "${text}")
file(WRITE "${TO}.new" "${text}")
file(COPY_FILE "${TO}.new" "${TO}" ONLY_IF_DIFFERENT)
file(REMOVE "${TO}.new")
