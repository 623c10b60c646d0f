/// \file
/// Copies chosen functions in full, with all that their operands refer to.

#ifndef PARLENS_IMPORT_MODULEIMPORTER_H
#define PARLENS_IMPORT_MODULEIMPORTER_H

#include "BlockImporter.h"
#include "TypeImporter.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <deque>
#include <vector>

namespace parlens {

class ModuleImporter {
public:
  /// \p WithVariables asks for the source's own variables and types too.
  explicit ModuleImporter(const llvm::Module &M, bool WithVariables = false)
      : M(M), Layout(M.getDataLayout()), Types(Layout),
        WithVariables(WithVariables) {}

  void addBody(const llvm::Function &F);
  void addEverything();
  uint32_t addSymbol(const llvm::GlobalValue &Global);
  void addSymbolInInitializer(const llvm::GlobalValue &Global);

  /// Valid until more is added.
  ir::Module view();

  /// The symbols so far. Adding a body adds those that it refers to.
  llvm::ArrayRef<const llvm::GlobalValue *> globals() const { return Globals; }

  /// The instruction that the core knows by these positions.
  const llvm::Instruction &original(uint32_t Body, uint32_t Position) const {
    return *Storage[Body].Originals[Position];
  }

  /// Completes the variables that have been added, which can add symbols.
  void addInitialValues();

private:
  struct ImportedBody {
    ImportedBlocks Graph;
    std::vector<const llvm::Instruction *> Originals;
    std::vector<ir::Instruction> Instructions;
    std::vector<ir::Operand> Operands;
  };

  // In BodyImporter.cpp.
  ir::Instruction importInstruction(const llvm::Instruction &I,
                                    ImportedBody &Body);
  void importOperands(const llvm::Instruction &I, ir::Instruction &Copy,
                      ImportedBody &Body);
  void importOffset(const llvm::GetElementPtrInst &GEP,
                    std::vector<ir::Operand> &Operands);
  void importVariables(const llvm::Instruction &I, ImportedBody &Body);
  uint32_t locationIndex(const llvm::DILocation *Location);

  // In ConstantImporter.cpp.
  ir::Operand importOperand(const llvm::Value &Value);
  ir::Operand importExpression(const llvm::ConstantExpr &Expression);
  ir::Operand importAggregate(const llvm::Constant &Aggregate);
  bool addPieces(const llvm::Constant &Part, uint64_t Offset, size_t Limit);
  uint64_t offsetOf(llvm::Type *Aggregate, llvm::ArrayRef<unsigned> Path) const;

  const llvm::Module &M;
  const llvm::DataLayout &Layout;
  TypeImporter Types;
  bool WithVariables;
  std::deque<ImportedBody> Storage;
  std::vector<ir::Body> Bodies;
  std::vector<ir::Symbol> Symbols;
  std::vector<const llvm::GlobalValue *> Globals;
  size_t GlobalsWithValues = 0;
  std::vector<ir::Piece> Pieces;
  std::vector<ir::Scope> Scopes;
  std::vector<ir::Location> Locations;
  const llvm::DILocation *LastLocation = nullptr;
  uint32_t LastLocationIndex = 0;
  std::vector<uint32_t> SymbolsInInitializers;
  /// The position of each symbol and scope in its own list.
  llvm::DenseMap<const void *, uint32_t> Indices;
  /// The position of each instruction of the body that is being added.
  llvm::DenseMap<const llvm::Instruction *, uint32_t> Positions;
};

inline ir::Operand integerOperand(uint64_t Value) {
  return {ir::OperandKind::Integer, 0, static_cast<int64_t>(Value)};
}

} // namespace parlens

#endif
