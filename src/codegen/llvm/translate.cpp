// Variables become stack slots, which LLVM's first pass promotes. A truth value is an `i1` widened to `i8`, and the
// widening is looked through where a condition is needed.
#include "codegen/llvm/translate.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <cmath>

#include "codegen/llvm/vector_math.h"

namespace juliet::llvm_backend {
namespace {

using llvm::Attribute;
using llvm::LLVMContext;
using llvm::Value;
using machine::Instruction;
using machine::kNone;
using machine::Op;
using machine::Type;
namespace intrinsic = llvm::Intrinsic;

constexpr uint32_t kUsualWeight = 2000;  // of a branch away from a cold block
constexpr uint64_t kObjectAlignment = 8;

class Translator {
public:
    Translator(llvm::Module& target, const machine::Module& source, const machine::ObjectOptions& options,
               const llvm::TargetMachine& machine)
        : context_(target.getContext()),
          machine_(machine),
          module_(target),
          source_(source),
          options_(options),
          ir_(context_),
          debug_(target),
          symbols_(source.symbols.size()) {}

    void run();

private:
    llvm::Type* type(Type type);
    void declare_alias_classes();
    void declare(const machine::Function& function);
    void define(const machine::Function& function);
    Value* symbol(machine::SymbolId id, llvm::FunctionType* callee_type);
    llvm::BasicBlock* landing_pad(machine::BlockId handler);

    Value* translate(const Instruction& instruction);
    Value* arithmetic(const Instruction& instruction, Value* a, Value* b);
    Value* float_arithmetic(const Instruction& instruction, Value* a, Value* b);
    Value* conversion(const Instruction& instruction, Value* a);
    Value* saturate_to_signed(Value* number, llvm::Type* to);
    Value* constant(const Instruction& instruction);
    Value* load(const Instruction& instruction);
    Value* store(const Instruction& instruction);
    Value* call(const Instruction& instruction);
    void describe_effects(llvm::CallBase* call, uint16_t flags);
    Value* branch(const Instruction& instruction);

    Value* truth(Value* condition) { return ir_.CreateZExt(condition, ir_.getInt8Ty()); }
    Value* condition(machine::ValueId id);
    Value* address(const Instruction& instruction);
    Value* overflows(intrinsic::ID id, Value* a, Value* b) {
        return truth(ir_.CreateExtractValue(ir_.CreateBinaryIntrinsic(id, a, b), 1));
    }
    void set_readable(llvm::LoadInst* load, uint64_t bytes, bool is_non_null);
    llvm::MDNode* empty_node() { return llvm::MDNode::get(context_, {}); }

    LLVMContext& context_;
    const llvm::TargetMachine& machine_;
    llvm::Module& module_;
    const machine::Module& source_;
    const machine::ObjectOptions& options_;
    llvm::IRBuilder<> ir_;
    llvm::DIBuilder debug_;
    llvm::DIFile* file_ = nullptr;
    std::vector<llvm::GlobalValue*> symbols_;
    std::vector<llvm::MDNode*> alias_tags_;

    // Of the function that is being defined.
    const machine::Function* function_ = nullptr;
    llvm::Function* result_ = nullptr;
    std::vector<Value*> values_;
    std::vector<llvm::BasicBlock*> blocks_;
    std::vector<llvm::BasicBlock*> landing_pads_;
    std::vector<Value*> variables_;
    std::vector<Value*> slots_;
};

llvm::Type* Translator::type(Type type) {
    switch (type) {
        case Type::Void: return ir_.getVoidTy();
        case Type::F32: return ir_.getFloatTy();
        case Type::F64: return ir_.getDoubleTy();
        case Type::Ref:
        case Type::Ptr: return ir_.getPtrTy();
        default: return ir_.getIntNTy(8 * machine::size_of(type));
    }
}

void Translator::run() {
    file_ = debug_.createFile("locations", "");
    debug_.createCompileUnit(llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_Julia), file_, "juliet", true, "", 0, "",
                             llvm::DICompileUnit::LineTablesOnly);
    module_.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
    declare_alias_classes();
    for (const machine::Function& function : source_.functions) declare(function);
    for (const machine::Function& function : source_.functions) define(function);
    debug_.finalize();
}

void Translator::declare_alias_classes() {
    llvm::MDBuilder metadata(context_);
    std::vector<llvm::MDNode*> classes = {metadata.createTBAARoot("memory")};
    alias_tags_ = {nullptr};
    for (size_t i = 1; i < source_.alias_parents.size(); ++i) {
        classes.push_back(metadata.createTBAAScalarTypeNode(std::to_string(i), classes[source_.alias_parents[i]]));
        alias_tags_.push_back(metadata.createTBAAStructTagNode(classes[i], classes[i], 0));
    }
}

void Translator::declare(const machine::Function& function) {
    std::vector<llvm::Type*> parameters;
    for (const machine::Parameter& parameter : function.parameters) parameters.push_back(type(parameter.type));
    auto* result =
        llvm::Function::Create(llvm::FunctionType::get(type(function.result), parameters, false),
                               llvm::Function::ExternalLinkage, source_.symbols[function.symbol].name, module_);
    result->setVisibility(llvm::GlobalValue::ProtectedVisibility);
    result->setUWTableKind(llvm::UWTableKind::Async);
    result->addFnAttr("frame-pointer", "all");
    result->addFnAttr("disable-tail-calls", "true");
    if (function.is_helper) result->addFnAttr(kHelperAttribute);
    if (function.loop_poll != kNone) result->addFnAttr(kLoopPollAttribute, source_.symbols[function.loop_poll].name);
    for (unsigned i = 0; i < parameters.size(); ++i) {
        const machine::Parameter& parameter = function.parameters[i];
        llvm::AttrBuilder attributes(context_);
        if (parameter.is_non_null) attributes.addAttribute(Attribute::NonNull).addAttribute(Attribute::NoUndef);
        if (parameter.readable != 0) attributes.addDereferenceableOrNullAttr(parameter.readable);
        if (parameter.readable != 0 && parameter.is_non_null) attributes.addDereferenceableAttr(parameter.readable);
        if (parameter.readable != 0 && parameter.type == Type::Ref) attributes.addAlignmentAttr(kObjectAlignment);
        if (parameter.is_private)
            attributes.addAttribute(Attribute::NoAlias).addCapturesAttr(llvm::CaptureInfo::none());
        result->addParamAttrs(i, attributes);
    }
    symbols_[function.symbol] = result;
}

void Translator::define(const machine::Function& function) {
    function_ = &function;
    result_ = llvm::cast<llvm::Function>(symbols_[function.symbol]);
    values_.assign(function.instructions.size(), nullptr);
    landing_pads_.assign(function.blocks.size(), nullptr);
    blocks_.assign(function.blocks.size(), nullptr);
    for (const Instruction& each : function.instructions) {
        if (each.op == Op::Label) blocks_[each.a] = llvm::BasicBlock::Create(context_, "", result_);
    }

    ir_.SetInsertPoint(&result_->front());
    ir_.SetCurrentDebugLocation({});
    variables_.clear();
    for (const Type each : function.variables) variables_.push_back(ir_.CreateAlloca(type(each)));
    slots_.clear();
    for (const machine::FrameSlot& slot : function.slots) {
        llvm::AllocaInst* memory = ir_.CreateAlloca(llvm::ArrayType::get(ir_.getInt8Ty(), slot.size));
        memory->setAlignment(llvm::Align(slot.alignment));
        slots_.push_back(memory);
    }

    // A helper has no locations of its own, so its code takes those of the calls.
    if (!function.is_helper) {
        result_->setSubprogram(debug_.createFunction(
            file_, result_->getName(), "", file_, 0, debug_.createSubroutineType(debug_.getOrCreateTypeArray({})), 0,
            llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition | llvm::DISubprogram::SPFlagOptimized));
    }
    for (size_t i = 0; i < function.instructions.size(); ++i) {
        const Instruction& instruction = function.instructions[i];
        if (!function.is_helper && (i == 0 || instruction.location != function.instructions[i - 1].location)) {
            ir_.SetCurrentDebugLocation(
                llvm::DILocation::get(context_, instruction.location + 1, 0, result_->getSubprogram()));
        }
        values_[i] = translate(instruction);
    }
}

Value* Translator::symbol(machine::SymbolId id, llvm::FunctionType* callee_type) {
    const machine::Symbol& symbol = source_.symbols[id];
    if (!options_.table.empty() && options_.table_indices[id] != kNone) {
        const uint32_t index = options_.table_indices[id];
        const uint64_t offset = uint64_t{index & ~machine::kInNativeTable} * sizeof(uint64_t);
        const char* suffix = (index & machine::kInNativeTable) != 0 ? machine::kNativeTableSuffix : "";
        // Every module defines the variable, and the linker keeps one.
        llvm::GlobalVariable* variable = module_.getOrInsertGlobal(options_.table + suffix, ir_.getPtrTy());
        variable->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
        variable->setVisibility(llvm::GlobalValue::HiddenVisibility);
        variable->setInitializer(llvm::Constant::getNullValue(ir_.getPtrTy()));
        llvm::LoadInst* table = ir_.CreateLoad(ir_.getPtrTy(), variable);
        llvm::LoadInst* entry = ir_.CreateLoad(ir_.getPtrTy(), ir_.CreateInBoundsPtrAdd(table, ir_.getInt64(offset)));
        table->setMetadata(LLVMContext::MD_invariant_load, empty_node());
        entry->setMetadata(LLVMContext::MD_invariant_load, empty_node());
        set_readable(table, UINT32_MAX, true);
        set_readable(entry, symbol.readable, true);
        return entry;
    }
    if (symbols_[id] != nullptr) return symbols_[id];
    if (symbol.kind == machine::SymbolKind::Data) {
        auto* data =
            new llvm::GlobalVariable(module_, llvm::ArrayType::get(ir_.getInt8Ty(), std::max(symbol.readable, 1U)),
                                     false, llvm::GlobalValue::ExternalLinkage, nullptr, symbol.name);
        data->setAlignment(llvm::Align(kObjectAlignment));
        return symbols_[id] = data;
    }
    if (callee_type == nullptr) callee_type = llvm::FunctionType::get(ir_.getVoidTy(), false);
    auto* callee = llvm::Function::Create(callee_type, llvm::Function::ExternalLinkage, symbol.name, module_);
    callee->addFnAttr(Attribute::NonLazyBind);
    callee->addFnAttr(Attribute::NoBuiltin);
    return symbols_[id] = callee;
}

llvm::BasicBlock* Translator::landing_pad(machine::BlockId handler) {
    if (landing_pads_[handler] != nullptr) return landing_pads_[handler];
    const llvm::IRBuilderBase::InsertPointGuard guard(ir_);
    auto* personality_type = llvm::FunctionType::get(ir_.getInt32Ty(), true);
    result_->setPersonalityFn(
        llvm::cast<llvm::Constant>(module_.getOrInsertFunction("__gxx_personality_v0", personality_type).getCallee()));
    ir_.SetInsertPoint(landing_pads_[handler] = llvm::BasicBlock::Create(context_, "", result_));
    llvm::LandingPadInst* pad = ir_.CreateLandingPad(llvm::StructType::get(ir_.getPtrTy(), ir_.getInt32Ty()), 1);
    pad->addClause(llvm::ConstantPointerNull::get(ir_.getPtrTy()));
    auto* end_type = llvm::FunctionType::get(ir_.getVoidTy(), {ir_.getPtrTy()}, false);
    ir_.CreateCall(end_type, symbol(source_.end_unwinding, end_type), {ir_.CreateExtractValue(pad, 0)});
    ir_.CreateBr(blocks_[handler]);
    return landing_pads_[handler];
}

Value* Translator::condition(machine::ValueId id) {
    const auto* widened = llvm::dyn_cast<llvm::ZExtInst>(values_[id]);
    if (widened != nullptr && widened->getSrcTy()->isIntegerTy(1)) return widened->getOperand(0);
    return ir_.CreateTrunc(values_[id], ir_.getInt1Ty());
}

Value* Translator::constant(const Instruction& instruction) {
    const auto bits = static_cast<uint64_t>(instruction.immediate);
    switch (instruction.type) {
        case Type::Ref:
        case Type::Ptr: return llvm::ConstantPointerNull::get(ir_.getPtrTy());
        case Type::F32: return ir_.CreateBitCast(ir_.getInt32(static_cast<uint32_t>(bits)), ir_.getFloatTy());
        case Type::F64: return ir_.CreateBitCast(ir_.getInt64(bits), ir_.getDoubleTy());
        default: return llvm::ConstantInt::getSigned(type(instruction.type), instruction.immediate);
    }
}

// ---- Memory

Value* Translator::address(const Instruction& instruction) {
    if (instruction.immediate == 0) return values_[instruction.a];
    return ir_.CreatePtrAdd(values_[instruction.a], ir_.getInt64(static_cast<uint64_t>(instruction.immediate)));
}

llvm::Align alignment_of(const Instruction& instruction, Type type) {
    if ((instruction.flags & machine::kUnaligned) != 0) return llvm::Align(1);
    return llvm::Align(std::min<uint64_t>(machine::size_of(type), kObjectAlignment));
}

void Translator::set_readable(llvm::LoadInst* load, uint64_t bytes, bool is_non_null) {
    const auto number = [&](uint64_t value) {
        return llvm::MDNode::get(context_, llvm::ConstantAsMetadata::get(ir_.getInt64(value)));
    };
    if (is_non_null) load->setMetadata(LLVMContext::MD_nonnull, empty_node());
    if (bytes == 0) return;
    load->setMetadata(is_non_null ? LLVMContext::MD_dereferenceable : LLVMContext::MD_dereferenceable_or_null,
                      number(bytes));
    load->setMetadata(LLVMContext::MD_align, number(kObjectAlignment));
}

Value* Translator::load(const Instruction& instruction) {
    const auto has = [&](machine::Flag flag) { return (instruction.flags & flag) != 0; };
    llvm::LoadInst* load = ir_.CreateAlignedLoad(type(instruction.type), address(instruction),
                                                 alignment_of(instruction, instruction.type), has(machine::kVolatile));
    load->setMetadata(LLVMContext::MD_tbaa, alias_tags_[instruction.b]);
    if (has(machine::kAtomic)) load->setAtomic(llvm::AtomicOrdering::Acquire);
    if (has(machine::kInvariant)) load->setMetadata(LLVMContext::MD_invariant_load, empty_node());
    if (machine::is_address(instruction.type)) set_readable(load, instruction.c, has(machine::kNonNull));
    if (has(machine::kLength) && instruction.type == Type::I64) {
        load->setMetadata(LLVMContext::MD_range, llvm::MDBuilder(context_).createRange(
                                                     llvm::APInt(64, 0), llvm::APInt::getSignedMaxValue(64)));
    }
    return load;
}

Value* Translator::store(const Instruction& instruction) {
    llvm::StoreInst* store =
        ir_.CreateAlignedStore(values_[instruction.b], address(instruction),
                               alignment_of(instruction, function_->instructions[instruction.b].type),
                               (instruction.flags & machine::kVolatile) != 0);
    store->setMetadata(LLVMContext::MD_tbaa, alias_tags_[instruction.c]);
    if ((instruction.flags & machine::kAtomic) != 0) store->setAtomic(llvm::AtomicOrdering::Release);
    return store;
}

// ---- Control

void Translator::describe_effects(llvm::CallBase* call, uint16_t flags) {
    llvm::AttrBuilder attributes(context_);
    if ((flags & machine::kLeaf) != 0) {
        attributes.addAttribute(Attribute::NoUnwind).addAttribute(Attribute::WillReturn);
    } else {
        attributes.addAttribute(Attribute::NoMerge);  // a backtrace tells calls apart by their addresses
    }
    if ((flags & machine::kNoAccess) != 0) {
        attributes.addMemoryAttr(llvm::MemoryEffects::none());
    } else if ((flags & machine::kNoWrites) != 0) {
        attributes.addMemoryAttr(llvm::MemoryEffects::readOnly() | llvm::MemoryEffects::inaccessibleMemOnly());
    }
    if ((flags & machine::kNoReturn) != 0) attributes.addAttribute(Attribute::NoReturn);
    if ((flags & machine::kLoopPoll) != 0) attributes.addAttribute(kLoopPollAttribute);
    call->setAttributes(call->getAttributes().addFnAttributes(context_, attributes));
}

Value* Translator::call(const Instruction& instruction) {
    const machine::Call& call = function_->calls[instruction.a];
    llvm::SmallVector<Value*, 8> arguments;
    llvm::SmallVector<llvm::Type*, 8> types;
    for (const machine::ValueId id : function_->arguments_of(call)) {
        if (arguments.size() < call.fixed_arguments) types.push_back(values_[id]->getType());
        arguments.push_back(values_[id]);
    }
    auto* callee_type = llvm::FunctionType::get(type(instruction.type), types, call.fixed_arguments != kNone);
    Value* callee = call.symbol != kNone ? symbol(call.symbol, callee_type) : values_[call.target];

    llvm::CallBase* result = nullptr;
    if (call.handler == kNone) {
        result = ir_.CreateCall(callee_type, callee, arguments);
    } else {
        auto* next = llvm::BasicBlock::Create(context_, "", result_, ir_.GetInsertBlock()->getNextNode());
        result = ir_.CreateInvoke(callee_type, callee, next, landing_pad(call.handler), arguments);
        ir_.SetInsertPoint(next);
    }
    describe_effects(result, call.flags);
    if ((call.flags & machine::kHasVectorForms) != 0 && call.symbol != kNone) {
        offer_vector_forms(*result, source_.symbols[call.symbol].c_name, machine_);
    }
    if ((instruction.flags & machine::kNonNull) != 0) result->addRetAttr(Attribute::NonNull);
    if (call.readable != 0) {
        result->addDereferenceableRetAttr(call.readable);
        result->addRetAttr(Attribute::getWithAlignment(context_, llvm::Align(kObjectAlignment)));
    }
    return result;
}

Value* Translator::branch(const Instruction& instruction) {
    const bool true_is_cold = function_->blocks[instruction.b].is_cold;
    llvm::MDNode* weights = nullptr;
    if (true_is_cold != function_->blocks[instruction.c].is_cold) {
        weights = llvm::MDBuilder(context_).createBranchWeights(true_is_cold ? 1 : kUsualWeight,
                                                                true_is_cold ? kUsualWeight : 1);
    }
    return ir_.CreateCondBr(condition(instruction.a), blocks_[instruction.b], blocks_[instruction.c], weights);
}

// ---- Arithmetic

Value* Translator::arithmetic(const Instruction& instruction, Value* a, Value* b) {
    switch (instruction.op) {
        case Op::Add: return ir_.CreateAdd(a, b);
        case Op::Sub: return ir_.CreateSub(a, b);
        case Op::Mul: return ir_.CreateMul(a, b);
        case Op::SDiv: return ir_.CreateSDiv(a, b);
        case Op::UDiv: return ir_.CreateUDiv(a, b);
        case Op::SRem: return ir_.CreateSRem(a, b);
        case Op::URem: return ir_.CreateURem(a, b);
        case Op::And: return ir_.CreateAnd(a, b);
        case Op::Or: return ir_.CreateOr(a, b);
        case Op::Xor: return ir_.CreateXor(a, b);
        case Op::Shl: return ir_.CreateShl(a, b);
        case Op::LShr: return ir_.CreateLShr(a, b);
        case Op::AShr: return ir_.CreateAShr(a, b);
        case Op::ByteSwap: return ir_.CreateUnaryIntrinsic(intrinsic::bswap, a);
        case Op::CountOnes: return ir_.CreateUnaryIntrinsic(intrinsic::ctpop, a);
        case Op::LeadingZeros: return ir_.CreateBinaryIntrinsic(intrinsic::ctlz, a, ir_.getFalse());
        case Op::TrailingZeros: return ir_.CreateBinaryIntrinsic(intrinsic::cttz, a, ir_.getFalse());
        case Op::SAddOverflows: return overflows(intrinsic::sadd_with_overflow, a, b);
        case Op::UAddOverflows: return overflows(intrinsic::uadd_with_overflow, a, b);
        case Op::SSubOverflows: return overflows(intrinsic::ssub_with_overflow, a, b);
        case Op::SMulOverflows: return overflows(intrinsic::smul_with_overflow, a, b);
        case Op::UMulOverflows: return overflows(intrinsic::umul_with_overflow, a, b);
        case Op::Eq: return truth(ir_.CreateICmpEQ(a, b));
        case Op::Ne: return truth(ir_.CreateICmpNE(a, b));
        case Op::SLt: return truth(ir_.CreateICmpSLT(a, b));
        case Op::SLe: return truth(ir_.CreateICmpSLE(a, b));
        case Op::ULt: return truth(ir_.CreateICmpULT(a, b));
        default: return truth(ir_.CreateICmpULE(a, b));
    }
}

Value* Translator::float_arithmetic(const Instruction& instruction, Value* a, Value* b) {
    const llvm::IRBuilderBase::FastMathFlagGuard guard(ir_);
    const bool is_fast = (instruction.flags & machine::kFastMath) != 0;
    const bool may_reassociate = (instruction.flags & machine::kReassociate) != 0;
    llvm::FastMathFlags flags;
    flags.setFast(is_fast);
    if (may_reassociate) {
        flags.setAllowReassoc();
        flags.setAllowContract();
    }
    ir_.setFastMathFlags(flags);
    const auto apply = [&](intrinsic::ID id, std::initializer_list<Value*> operands) {
        return ir_.CreateIntrinsic(id, {a->getType()}, operands);
    };
    switch (instruction.op) {
        case Op::FEq: return truth(ir_.CreateFCmpOEQ(a, b));
        case Op::FNe: return truth(ir_.CreateFCmpUNE(a, b));
        case Op::FLt: return truth(ir_.CreateFCmpOLT(a, b));
        case Op::FLe: return truth(ir_.CreateFCmpOLE(a, b));
        case Op::FAdd: return ir_.CreateFAdd(a, b);
        case Op::FSub: return ir_.CreateFSub(a, b);
        case Op::FMul: return ir_.CreateFMul(a, b);
        case Op::FDiv: return ir_.CreateFDiv(a, b);
        case Op::FMin: return apply(is_fast ? intrinsic::minnum : intrinsic::minimum, {a, b});
        case Op::FMax: return apply(is_fast ? intrinsic::maxnum : intrinsic::maximum, {a, b});
        case Op::FCopySign: return apply(intrinsic::copysign, {a, b});
        case Op::FMulAdd:
            return apply(may_reassociate ? intrinsic::fmuladd : intrinsic::fma, {a, b, values_[instruction.c]});
        case Op::FNeg: return ir_.CreateFNeg(a);
        case Op::FAbs: return apply(intrinsic::fabs, {a});
        case Op::FSqrt: return apply(intrinsic::sqrt, {a});
        case Op::FCeil: return apply(intrinsic::ceil, {a});
        case Op::FFloor: return apply(intrinsic::floor, {a});
        case Op::FTrunc: return apply(intrinsic::trunc, {a});
        default: return apply(intrinsic::rint, {a});
    }
}

// Nearly all numbers are in range, and for them one test costs less than clamping at both ends.
Value* Translator::saturate_to_signed(Value* number, llvm::Type* to) {
    llvm::BasicBlock* usual = ir_.GetInsertBlock();
    auto* done = llvm::BasicBlock::Create(context_, "", result_, usual->getNextNode());
    auto* rare = llvm::BasicBlock::Create(context_, "", result_, done);
    Value* limit =
        llvm::ConstantFP::get(number->getType(), std::ldexp(1.0, static_cast<int>(to->getIntegerBitWidth()) - 1));
    Value* exact = ir_.CreateFPToSI(number, to);
    ir_.CreateCondBr(ir_.CreateFCmpOLT(ir_.CreateUnaryIntrinsic(intrinsic::fabs, number), limit), done, rare,
                     llvm::MDBuilder(context_).createBranchWeights(kUsualWeight, 1));
    ir_.SetInsertPoint(rare);
    Value* clamped = ir_.CreateIntrinsic(intrinsic::fptosi_sat, {to, number->getType()}, {number});
    ir_.CreateBr(done);
    ir_.SetInsertPoint(done);
    llvm::PHINode* result = ir_.CreatePHI(to, 2);
    result->addIncoming(exact, usual);
    result->addIncoming(clamped, rare);
    return result;
}

Value* Translator::conversion(const Instruction& instruction, Value* a) {
    llvm::Type* to = type(instruction.type);
    switch (instruction.op) {
        case Op::SignExtend: return ir_.CreateSExt(a, to);
        case Op::ZeroExtend: return ir_.CreateZExt(a, to);
        case Op::Truncate: return ir_.CreateTrunc(a, to);
        case Op::Bitcast: return ir_.CreateBitOrPointerCast(a, to);
        case Op::SignedToFloat: return ir_.CreateSIToFP(a, to);
        case Op::UnsignedToFloat: return ir_.CreateUIToFP(a, to);
        case Op::FloatToSigned: return saturate_to_signed(a, to);
        case Op::FloatToUnsigned: return ir_.CreateIntrinsic(intrinsic::fptoui_sat, {to, a->getType()}, {a});
        case Op::FloatToFloat: return ir_.CreateFPCast(a, to);
        case Op::HalfToFloat: return ir_.CreateFPExt(ir_.CreateBitCast(a, ir_.getHalfTy()), to);
        default: return ir_.CreateBitCast(ir_.CreateFPTrunc(a, ir_.getHalfTy()), to);
    }
}

Value* Translator::translate(const Instruction& instruction) {
    const Op op = instruction.op;
    const uint32_t operand_count = machine::value_operand_count(op);
    Value* a = operand_count > 0 && instruction.a != kNone ? values_[instruction.a] : nullptr;
    Value* b = operand_count > 1 ? values_[instruction.b] : nullptr;
    if (op >= Op::Add && op <= Op::ULe) return arithmetic(instruction, a, b);
    if (op >= Op::FEq && op <= Op::FRint) return float_arithmetic(instruction, a, b);
    if (op >= Op::SignExtend && op <= Op::FloatToHalf) return conversion(instruction, a);
    const auto bytes = static_cast<uint64_t>(instruction.immediate);
    switch (op) {
        case Op::Label: ir_.SetInsertPoint(blocks_[instruction.a]); return nullptr;
        case Op::Parameter: return result_->getArg(instruction.a);
        case Op::Constant: return constant(instruction);
        case Op::SymbolAddress: return symbol(instruction.a, nullptr);
        case Op::SlotAddress: return slots_[instruction.a];
        case Op::StackPointer: return ir_.CreatePtrToInt(ir_.CreateStackSave(), ir_.getInt64Ty());
        case Op::Get: return ir_.CreateLoad(type(instruction.type), variables_[instruction.a]);
        case Op::Set: return ir_.CreateStore(a, variables_[instruction.b]);
        case Op::Select: return ir_.CreateSelect(condition(instruction.a), b, values_[instruction.c]);
        case Op::Offset:
            return ir_.CreateGEP(llvm::ArrayType::get(ir_.getInt8Ty(), bytes), a, b, "",
                                 (instruction.flags & machine::kInBounds) != 0 ? llvm::GEPNoWrapFlags::inBounds()
                                                                               : llvm::GEPNoWrapFlags::none());
        case Op::Load: return load(instruction);
        case Op::Store: return store(instruction);
        case Op::Copy: return ir_.CreateMemCpy(a, llvm::Align(1), b, llvm::Align(1), bytes);
        case Op::Zero: return ir_.CreateMemSet(a, ir_.getInt8(0), bytes, llvm::Align(1));
        case Op::Fence: return ir_.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent);
        case Op::KeepAlive: return ir_.CreateIntrinsic(intrinsic::fake_use, {}, {a});
        case Op::Call: return call(instruction);
        case Op::Jump: return ir_.CreateBr(blocks_[instruction.a]);
        case Op::Branch: return branch(instruction);
        case Op::Return: return a != nullptr ? ir_.CreateRet(a) : ir_.CreateRetVoid();
        default: return ir_.CreateUnreachable();
    }
}

}  // namespace

std::unique_ptr<llvm::Module> translate(LLVMContext& context, const llvm::TargetMachine& target,
                                        const machine::Module& module, const machine::ObjectOptions& options) {
    auto result = std::make_unique<llvm::Module>("juliet", context);
    result->setTargetTriple(target.getTargetTriple());
    result->setDataLayout(target.createDataLayout());
    Translator(*result, module, options, target).run();
    return result;
}

}  // namespace juliet::llvm_backend
