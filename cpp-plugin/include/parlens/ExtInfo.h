/// \file
/// What the functions that a module calls but does not define may do.

#ifndef PARLENS_EXTINFO_H
#define PARLENS_EXTINFO_H

#include "parlens/Results.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/PassManager.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace parlens {

class Configuration;

/// The effects of one external function. Arguments are numbered from 0, and
/// any number past the named parameters asks about the variadic tail.
struct ExternalFunction {
  const llvm::Function *Declaration;
  ExternalEffects Effects;

  bool isKnown() const { return Effects.source != EffectSource::Unknown; }
  unsigned arity() const { return Effects.arity; }
  bool returnsPointer() const { return Effects.returns_pointer; }
  bool mayRead(unsigned Arg) const { return isIn(Effects.reads, Arg); }
  bool mayWrite(unsigned Arg) const { return isIn(Effects.writes, Arg); }
  bool mayFree(unsigned Arg) const { return isIn(Effects.frees, Arg); }
  bool mayKeep(unsigned Arg) const { return isIn(Effects.keeps, Arg); }

private:
  bool isIn(uint64_t Set, unsigned Arg) const {
    constexpr unsigned Tail = 63;
    return ((Set >> (Arg < arity() ? std::min(Arg, Tail) : Tail)) & 1) != 0;
  }
};

/// What a model says beyond the sets of ExternalEffects.
struct ExternalModel {
  /// A written argument, or the result.
  struct Output {
    /// An expression in the parameters' names. Empty if they do not give one.
    std::string Bytes;
    /// The arguments that it depends on, as a set.
    uint64_t Inputs;
    /// Whether it can differ between processes whose inputs are equal.
    bool Varies;
  };
  struct Parameter {
    std::string BytesRead;
    Output Written;
    /// "request", "epoch", "window", "buffer" or "forever". Empty if not kept.
    llvm::StringRef KeptUntil;
    bool IsCalled;
  };

  /// A variadic tail comes last.
  std::vector<Parameter> Parameters;
  /// As in model files, such as "fresh", "alias" or "static".
  llvm::StringRef ResultKind;
  std::optional<unsigned> AliasOf;
  Output Result;
};

class ExtInfo {
public:
  /// Nothing unless the source of \p F's effects is a table or the user.
  std::optional<ExternalModel> model(const llvm::Function &F) const;

  /// Null if the module defines \p F.
  const ExternalFunction *lookup(const llvm::Function &F) const;

  /// Every external function, in the order of the module.
  llvm::ArrayRef<ExternalFunction> functions() const { return Functions; }

  /// The functions about which nothing is known, in the order of the module.
  llvm::ArrayRef<const llvm::Function *> unknown() const { return Unknown; }

private:
  friend class ExtInfoAnalysis;
  std::shared_ptr<const Configuration> Config;
  std::vector<ExternalFunction> Functions;
  std::vector<const llvm::Function *> Unknown;
  llvm::DenseMap<const llvm::Function *, unsigned> Positions;
};

class ExtInfoAnalysis : public llvm::AnalysisInfoMixin<ExtInfoAnalysis> {
public:
  using Result = ExtInfo;

  /// Without \p Config, the options are those of the process.
  explicit ExtInfoAnalysis(
      std::shared_ptr<const Configuration> Config = nullptr)
      : Config(std::move(Config)) {}

  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);

private:
  friend llvm::AnalysisInfoMixin<ExtInfoAnalysis>;
  static llvm::AnalysisKey Key;

  std::shared_ptr<const Configuration> Config;
};

} // namespace parlens

#endif
