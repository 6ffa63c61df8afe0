// Every builtin and intrinsic, declared once for the interpreter, inference and code generation.
// X(id, Julia name, least arguments, most arguments or -1, purity)
//
// Purity: Pure results depend on the arguments alone (it may throw); Fresh allocates a mutable object; Reads may read
// mutable state; Writes may do anything.
#pragma once

#define JULIET_BUILTINS(X)                                                                                     \
    X(Egal, "===", 2, 2, Pure)                                                                                 \
    X(TypeOf, "typeof", 1, 1, Pure)                                                                            \
    X(Isa, "isa", 2, 2, Pure)                                                                                  \
    X(Subtype, "<:", 2, 2, Pure)                                                                               \
    X(TypeAssert, "typeassert", 2, 2, Pure)                                                                    \
    X(SizeOf, "sizeof", 1, 1, Pure)                                                                            \
    X(IfElse, "ifelse", 3, 3, Pure)                                                                            \
    X(Tuple, "tuple", 0, -1, Pure)                                                                             \
    X(Svec, "svec", 0, -1, Pure)                                                                               \
    X(SvecLength, "_svec_len", 1, 1, Pure)                                                                     \
    X(SvecRef, "_svec_ref", 2, 2, Pure)                                                                        \
    X(New, "_new", 1, -1, Fresh)          /* type, fields...: pure for an immutable type; does not convert */  \
    X(SplatNew, "_splatnew", 2, 2, Fresh) /* type, tuple */                                                    \
    X(GetField, "getfield", 2, 4, Reads)                                                                       \
    X(SetField, "setfield!", 3, 4, Writes)                                                                     \
    X(SwapField, "swapfield!", 3, 4, Writes)                                                                   \
    X(ModifyField, "modifyfield!", 4, 5, Writes)                                                               \
    X(ReplaceField, "replacefield!", 4, 6, Writes)                                                             \
    X(SetFieldOnce, "setfieldonce!", 3, 5, Writes)                                                             \
    X(IsDefined, "isdefined", 2, 3, Reads)                                                                     \
    X(FieldCount, "nfields", 1, 1, Pure)                                                                       \
    X(FieldType, "fieldtype", 2, 3, Pure)                                                                      \
    X(GetGlobal, "getglobal", 2, 3, Reads)                                                                     \
    X(SetGlobal, "setglobal!", 3, 4, Writes)                                                                   \
    X(IsDefinedGlobal, "isdefinedglobal", 2, 4, Reads)                                                         \
    X(BindingType, "get_binding_type", 2, 2, Reads)                                                            \
    X(MemoryNew, "memorynew", 2, 2, Fresh)                                                                     \
    X(MemoryRefNew, "memoryrefnew", 1, 3, Pure) /* memory; or memory or reference, index, boundscheck */       \
    X(MemoryRefOffset, "memoryrefoffset", 1, 1, Pure)                                                          \
    X(MemoryRefGet, "memoryrefget", 3, 3, Reads)                                                               \
    X(MemoryRefSet, "memoryrefset!", 4, 4, Writes)                                                             \
    X(MemoryRefIsAssigned, "memoryref_isassigned", 3, 3, Reads)                                                \
    X(MemoryCopy, "_memory_copy!", 3, 3, Writes)                                                               \
    X(MemoryUnset, "_memory_unset!", 1, 1, Writes)                                                             \
    X(StringNew, "_string_new", 1, 1, Fresh)                                                                   \
    X(StringPointer, "_string_pointer", 1, 1, Reads)                                                           \
    X(Address, "_address", 1, 1, Reads)                                                                        \
    X(ObjectAt, "_object_at", 1, 1, Reads)                                                                     \
    X(ObjectId, "_objectid", 1, 1, Pure)                                                                       \
    X(ApplyType, "apply_type", 1, -1, Pure)                                                                    \
    X(NewTypeVar, "_typevar", 3, 3, Fresh)                                                                     \
    X(NewUnionAll, "_unionall", 2, 2, Pure)                                                                    \
    X(FieldTypes, "_fieldtypes", 1, 1, Pure)                                                                   \
    X(TypeProperty, "_type_property", 2, 2, Pure)                                                              \
    X(FieldOffset, "_fieldoffset", 2, 2, Pure)                                                                 \
    X(FieldIndex, "_fieldindex", 2, 2, Pure)                                                                   \
    X(TypeIntersect, "_typeintersect", 2, 2, Pure)                                                             \
    X(ReturnType, "_return_type", 1, 1, Reads)                                                                 \
    X(NewExpr, "_expr", 1, -1, Fresh)                                                                          \
    X(CopyAst, "_copy_ast", 1, 1, Fresh)                                                                       \
    X(Throw, "throw", 1, 1, Pure)                                                                              \
    X(ThrowMethodError, "throw_methoderror", 1, -1, Pure)                                                      \
    X(Rethrow, "_rethrow", 0, 1, Writes)                                                                       \
    X(ApplyIterate, "_apply_iterate", 2, -1, Writes)                                                           \
    X(Invoke, "invoke", 2, -1, Writes)                                                                         \
    X(InvokeLatest, "invokelatest", 1, -1, Writes)                                                             \
    X(InvokeInWorld, "invoke_in_world", 2, -1, Writes)                                                         \
    X(Applicable, "applicable", 1, -1, Reads)                                                                  \
    X(Finalizer, "finalizer", 2, 2, Writes)                                                                    \
    X(CurrentScope, "current_scope", 0, 0, Reads)                                                              \
    X(SetScope, "_set_scope!", 1, 1, Writes)                                                                   \
    X(DoNotDelete, "donotdelete", 0, -1, Writes)                                                               \
    X(CompilerBarrier, "compilerbarrier", 2, 2, Reads)                                                         \
    X(KeepAlive, "_keep_alive", 0, -1, Writes) /* ends a `GC.@preserve` */                                     \
    /* callee (a name, a tuple of name and library, or a pointer), result type, svec of argument types, */     \
    /* number of fixed arguments or -1 if not variadic, gc_safe, converted arguments... */                     \
    X(ForeignCall, "_ccall", 5, -1, Writes)                                                                    \
    X(CFunction, "_cfunction", 3, 3, Writes) /* function, result type, svec of argument types -> Ptr */        \
    X(Eval, "_eval", 2, 2, Writes)                                                                             \
    X(DeclareConstant, "_declare_constant", 3, 3, Writes) /* module, name, value */                            \
    X(DeclareVariable, "_declare_variable", 2, 3, Writes) /* module, name; `true` if assigned, or a type */    \
    X(DeclareFunction, "_declare_function", 2, 2, Writes) /* module, name -> what gets the methods */          \
    /* module, svec of argument types, svec of type variables, code; generator or nothing; svec of keywords */ \
    X(DefineMethod, "_define_method", 4, 6, Writes)                                                            \
    /* module, name, svec of parameters, svec of field names, svec of `FieldFlag` Ints, mutable, */            \
    /* least number of initialised fields -> wrapper */                                                        \
    X(StructType, "_structtype", 7, 7, Writes)                                                                 \
    X(AbstractType, "_abstracttype", 3, 3, Writes)   /* module, name, parameters */                            \
    X(PrimitiveType, "_primitivetype", 4, 4, Writes) /* module, name, parameters, bits */                      \
    X(SetSuper, "_setsuper!", 2, 2, Writes)                                                                    \
    /* wrapper, svec of field types: completes it and binds its name -> it, or an equivalent earlier one */    \
    X(DefineType, "_define_type", 2, 2, Writes)                                                                \
    /* module, name, function's name, svec of captured names, svec of Bools (boxed?) -> the wrapper of a */    \
    /* subtype of `Function`, bound to the name, with a parameter for each capture that is not boxed */        \
    X(ClosureType, "_closure_type", 5, 5, Writes)

// Conversions take the result type first. The `_fast` ones may be reordered, and `muladd_float` always fuses.
#define JULIET_INTRINSICS(X)                          \
    X(Bitcast, "bitcast", 2, 2, Pure)                 \
    X(NegInt, "neg_int", 1, 1, Pure)                  \
    X(AddInt, "add_int", 2, 2, Pure)                  \
    X(SubInt, "sub_int", 2, 2, Pure)                  \
    X(MulInt, "mul_int", 2, 2, Pure)                  \
    X(SdivInt, "sdiv_int", 2, 2, Pure)                \
    X(UdivInt, "udiv_int", 2, 2, Pure)                \
    X(SremInt, "srem_int", 2, 2, Pure)                \
    X(UremInt, "urem_int", 2, 2, Pure)                \
    X(CheckedSdivInt, "checked_sdiv_int", 2, 2, Pure) \
    X(CheckedUdivInt, "checked_udiv_int", 2, 2, Pure) \
    X(CheckedSremInt, "checked_srem_int", 2, 2, Pure) \
    X(CheckedUremInt, "checked_urem_int", 2, 2, Pure) \
    X(CheckedSaddInt, "checked_sadd_int", 2, 2, Pure) \
    X(CheckedUaddInt, "checked_uadd_int", 2, 2, Pure) \
    X(CheckedSsubInt, "checked_ssub_int", 2, 2, Pure) \
    X(CheckedUsubInt, "checked_usub_int", 2, 2, Pure) \
    X(CheckedSmulInt, "checked_smul_int", 2, 2, Pure) \
    X(CheckedUmulInt, "checked_umul_int", 2, 2, Pure) \
    X(EqInt, "eq_int", 2, 2, Pure)                    \
    X(NeInt, "ne_int", 2, 2, Pure)                    \
    X(SltInt, "slt_int", 2, 2, Pure)                  \
    X(UltInt, "ult_int", 2, 2, Pure)                  \
    X(SleInt, "sle_int", 2, 2, Pure)                  \
    X(UleInt, "ule_int", 2, 2, Pure)                  \
    X(AndInt, "and_int", 2, 2, Pure)                  \
    X(OrInt, "or_int", 2, 2, Pure)                    \
    X(XorInt, "xor_int", 2, 2, Pure)                  \
    X(NotInt, "not_int", 1, 1, Pure)                  \
    X(ShlInt, "shl_int", 2, 2, Pure)                  \
    X(LshrInt, "lshr_int", 2, 2, Pure)                \
    X(AshrInt, "ashr_int", 2, 2, Pure)                \
    X(BswapInt, "bswap_int", 1, 1, Pure)              \
    X(CtpopInt, "ctpop_int", 1, 1, Pure)              \
    X(CtlzInt, "ctlz_int", 1, 1, Pure)                \
    X(CttzInt, "cttz_int", 1, 1, Pure)                \
    X(FlipsignInt, "flipsign_int", 2, 2, Pure)        \
    X(SextInt, "sext_int", 2, 2, Pure)                \
    X(ZextInt, "zext_int", 2, 2, Pure)                \
    X(TruncInt, "trunc_int", 2, 2, Pure)              \
    X(FpToUi, "fptoui", 2, 2, Pure)                   \
    X(FpToSi, "fptosi", 2, 2, Pure)                   \
    X(UiToFp, "uitofp", 2, 2, Pure)                   \
    X(SiToFp, "sitofp", 2, 2, Pure)                   \
    X(FpTrunc, "fptrunc", 2, 2, Pure)                 \
    X(FpExt, "fpext", 2, 2, Pure)                     \
    X(NegFloat, "neg_float", 1, 1, Pure)              \
    X(AddFloat, "add_float", 2, 2, Pure)              \
    X(SubFloat, "sub_float", 2, 2, Pure)              \
    X(MulFloat, "mul_float", 2, 2, Pure)              \
    X(DivFloat, "div_float", 2, 2, Pure)              \
    X(MinFloat, "min_float", 2, 2, Pure)              \
    X(MaxFloat, "max_float", 2, 2, Pure)              \
    X(FmaFloat, "fma_float", 3, 3, Pure)              \
    X(MuladdFloat, "muladd_float", 3, 3, Pure)        \
    X(EqFloat, "eq_float", 2, 2, Pure)                \
    X(NeFloat, "ne_float", 2, 2, Pure)                \
    X(LtFloat, "lt_float", 2, 2, Pure)                \
    X(LeFloat, "le_float", 2, 2, Pure)                \
    X(FpIsEq, "fpiseq", 2, 2, Pure)                   \
    X(AbsFloat, "abs_float", 1, 1, Pure)              \
    X(CopysignFloat, "copysign_float", 2, 2, Pure)    \
    X(CeilFloat, "ceil_llvm", 1, 1, Pure)             \
    X(FloorFloat, "floor_llvm", 1, 1, Pure)           \
    X(TruncFloat, "trunc_llvm", 1, 1, Pure)           \
    X(RintFloat, "rint_llvm", 1, 1, Pure)             \
    X(SqrtFloat, "sqrt_llvm", 1, 1, Pure)             \
    X(NegFloatFast, "neg_float_fast", 1, 1, Pure)     \
    X(AddFloatFast, "add_float_fast", 2, 2, Pure)     \
    X(SubFloatFast, "sub_float_fast", 2, 2, Pure)     \
    X(MulFloatFast, "mul_float_fast", 2, 2, Pure)     \
    X(DivFloatFast, "div_float_fast", 2, 2, Pure)     \
    X(MinFloatFast, "min_float_fast", 2, 2, Pure)     \
    X(MaxFloatFast, "max_float_fast", 2, 2, Pure)     \
    X(EqFloatFast, "eq_float_fast", 2, 2, Pure)       \
    X(NeFloatFast, "ne_float_fast", 2, 2, Pure)       \
    X(LtFloatFast, "lt_float_fast", 2, 2, Pure)       \
    X(LeFloatFast, "le_float_fast", 2, 2, Pure)       \
    X(SqrtFloatFast, "sqrt_llvm_fast", 1, 1, Pure)    \
    X(AddPtr, "add_ptr", 2, 2, Pure)                  \
    X(SubPtr, "sub_ptr", 2, 2, Pure)                  \
    X(PointerRef, "pointerref", 3, 3, Reads)          \
    X(PointerSet, "pointerset", 4, 4, Writes)         \
    X(AtomicFence, "atomic_fence", 1, 1, Writes)      \
    X(CGlobal, "cglobal", 1, 2, Reads)
