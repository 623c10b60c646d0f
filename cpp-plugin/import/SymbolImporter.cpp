#include "SymbolImporter.h"

#include "Slices.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/GlobalAlias.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/Support/ModRef.h"

using namespace llvm;

namespace parlens {

static ir::Linkage linkageOf(const GlobalValue &Global) {
  if (Global.isDeclarationForLinker())
    return ir::Linkage::External;
  if (Global.hasLocalLinkage())
    return ir::Linkage::Local;
  return Global.isWeakForLinker() ? ir::Linkage::Shared : ir::Linkage::Exported;
}

ir::Symbol importSymbol(const GlobalValue &Global) {
  const auto *F = dyn_cast<Function>(&Global);
  ir::SymbolKind Kind = ir::SymbolKind::Function;
  if (isa<GlobalAlias>(Global))
    Kind = ir::SymbolKind::Alias;
  else if (isa<GlobalVariable>(Global))
    Kind = ir::SymbolKind::Variable;
  ir::SymbolFacts Facts{};
  Facts.kind = Kind;
  Facts.linkage = linkageOf(Global);
  Facts.is_used = !Global.materialized_use_empty();
  Facts.arity = F ? F->arg_size() : 0;
  Facts.aliasee = Facts.object_type = Facts.variable = NoIndex;
  return {bytes(Global.getName()), Facts};
}

static bool isNeverCaptured(AttributeSet Attributes) {
#if LLVM_VERSION_MAJOR >= 21
  return capturesNothing(Attributes.getCaptureInfo());
#else
  return Attributes.hasAttribute(Attribute::NoCapture);
#endif
}

static uint64_t bitOf(unsigned Parameter) {
  return uint64_t{1} << std::min(Parameter, 63U);
}

ir::Attributes importAttributes(const Function &F) {
  const AttributeList All = F.getAttributes();
  const AttributeSet OfFunction = All.getFnAttrs();
  const MemoryEffects Memory = OfFunction.getMemoryEffects();
  const ModRefInfo Arguments = Memory.getModRef(IRMemLocation::ArgMem);
  const ModRefInfo State =
      Memory.getWithoutLoc(IRMemLocation::ArgMem).getModRef();
  ir::Attributes Promises{};
  Promises.never_reads_arguments = !isRefSet(Arguments);
  Promises.never_writes_arguments = !isModSet(Arguments);
  Promises.never_reads_state = !isRefSet(State);
  Promises.never_writes_state = !isModSet(State);
  Promises.never_frees = OfFunction.hasAttribute(Attribute::NoFree);
  Promises.never_returns = OfFunction.hasAttribute(Attribute::NoReturn);

  for (const auto [Position, Type] : enumerate(F.getFunctionType()->params())) {
    if (!Type->isPtrOrPtrVectorTy())
      continue;
    const AttributeSet Own = All.getParamAttrs(Position);
    const bool IsUntouched = Own.hasAttribute(Attribute::ReadNone);
    // The callee gets its own copy of a `byval` argument.
    const bool IsCopied = Own.hasAttribute(Attribute::ByVal);
    if (IsUntouched || Own.hasAttribute(Attribute::WriteOnly))
      Promises.unread |= bitOf(Position);
    if (IsUntouched || IsCopied || Own.hasAttribute(Attribute::ReadOnly))
      Promises.unwritten |= bitOf(Position);
    if (IsCopied || isNeverCaptured(Own))
      Promises.unkept |= bitOf(Position);
  }
  return Promises;
}

uint64_t pointerParameters(const Function &F) {
  uint64_t Pointers = 0;
  for (const auto [Position, Type] : enumerate(F.getFunctionType()->params()))
    if (Type->isPtrOrPtrVectorTy())
      Pointers |= bitOf(Position);
  return Pointers;
}

ir::Declaration importDeclaration(const Function &F) {
  const FunctionType &Signature = *F.getFunctionType();
  const Type &Result = *Signature.getReturnType();
  return {bytes(F.getName()),
          Signature.getNumParams(),
          pointerParameters(F),
          Signature.isVarArg(),
          /*returns_value=*/!Result.isVoidTy(),
          /*returns_pointer=*/Result.isPointerTy(),
          /*is_intrinsic=*/F.getIntrinsicID() != 0,
          /*attributes=*/{}};
}

ImportedDeclarations::ImportedDeclarations(const Module &M) {
  for (const Function &F : M)
    if (F.empty() ? !F.isMaterializable() : F.hasAvailableExternallyLinkage())
      Functions.push_back(&F);
  Records.reserve(Functions.size());
  for (const Function *F : Functions)
    Records.push_back(importDeclaration(*F));
}

} // namespace parlens
