/// \file
/// Copies chosen functions in full, with all that their operands refer to.

#ifndef PARLENS_IMPORT_MODULEIMPORTER_H
#define PARLENS_IMPORT_MODULEIMPORTER_H

#include "BodyImporter.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

#include <deque>
#include <vector>

namespace parlens {

class ModuleImporter {
public:
  explicit ModuleImporter(const llvm::Module &M) : Layout(M.getDataLayout()) {}

  void addBody(const llvm::Function &F);
  void addSymbolInInitializer(const llvm::GlobalValue &Global);

  /// Valid until more is added.
  ir::Module view() const;

  /// The instruction that the core knows by these positions.
  const llvm::Instruction &original(uint32_t Body, uint32_t Position) const {
    return *Originals[Body][Position];
  }

private:
  void addDetails(const llvm::Instruction &I, ir::Instruction &Copy,
                  std::vector<ir::Operand> &Operands);
  ir::Operand importOperand(const llvm::Value &Value);
  uint32_t symbolIndex(const llvm::GlobalValue &Global);
  uint32_t typeIndex(const llvm::Type *Type);
  uint32_t locationIndex(const llvm::DILocation *Location);

  const llvm::DataLayout &Layout;
  std::deque<ImportedBody> Storage;
  std::vector<std::vector<const llvm::Instruction *>> Originals;
  std::vector<ir::Body> Bodies;
  std::vector<ir::Symbol> Symbols;
  std::vector<ir::Type> Types;
  std::vector<ir::Location> Locations;
  std::vector<uint32_t> SymbolsInInitializers;
  /// The position of each symbol and type in its own list.
  llvm::DenseMap<const void *, uint32_t> Indices;
  /// The position of each instruction of the body that is being added.
  llvm::DenseMap<const llvm::Instruction *, uint32_t> Positions;
};

} // namespace parlens

#endif
