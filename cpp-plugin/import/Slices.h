/// \file
/// Views of the same memory, on either side of the bridge.

#ifndef PARLENS_IMPORT_SLICES_H
#define PARLENS_IMPORT_SLICES_H

#include "rust/cxx.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <limits>
#include <memory>

namespace parlens {

/// An index that refers to nothing.
constexpr uint32_t NoIndex = std::numeric_limits<uint32_t>::max();

/// Names cross as bytes, because a `rust::Str` that is not UTF-8 aborts.
inline rust::Slice<const uint8_t> bytes(llvm::StringRef Text) {
  return {Text.bytes_begin(), Text.size()};
}

template <typename Container>
rust::Slice<const typename Container::value_type> slice(const Container &All) {
  return {All.data(), All.size()};
}

template <typename Container>
rust::Slice<typename Container::value_type> mutableSlice(Container &All) {
  return {All.data(), All.size()};
}

template <typename T> std::shared_ptr<T> share(rust::Box<T> Owned) {
  const auto Owner = std::make_shared<rust::Box<T>>(std::move(Owned));
  return {Owner, &**Owner};
}

inline llvm::StringRef text(rust::Str Text) {
  return {Text.data(), Text.size()};
}

inline llvm::StringRef text(const rust::String &Text) {
  return {Text.data(), Text.size()};
}

} // namespace parlens

#endif
