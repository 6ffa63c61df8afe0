// The code arrives inlined and with its allocations removed, so the passes are those of one function, each run about
// once. A function without loops skips those for loops.
#include "codegen/llvm/pipeline.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>

#include "codegen/llvm/range_checks.h"
#include "codegen/llvm/remainders.h"
#include "codegen/llvm/safepoints.h"
#include "codegen/llvm/small_tables.h"
#include "codegen/llvm/translate.h"

namespace juliet::llvm_backend {
namespace {

#define JULIET_COMBINE "instcombine<no-verify-fixpoint>"

constexpr const char* kSimplify = "simplifycfg,sroa,early-cse<memssa>," JULIET_COMBINE
                                  ",simplifycfg,jump-threading,correlated-propagation,simplifycfg";

constexpr const char* kShapeLoops = JULIET_COMBINE
    ",reassociate,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm<allowspeculation>,"
    "simple-loop-unswitch<nontrivial;trivial>),simplifycfg," JULIET_COMBINE ",loop-simplify";

constexpr const char* kTidyLoops = JULIET_COMBINE ",simplifycfg,loop-mssa(licm<allowspeculation>)";

constexpr const char* kCountLoops = "loop(indvars,loop-idiom,loop-deletion,loop-unroll-full),sroa";

constexpr const char* kRemoveRedundancy = "gvn,memcpyopt,sccp,constraint-elimination," JULIET_COMBINE
                                          ",jump-threading,correlated-propagation,dse,adce,simplifycfg";

constexpr const char* kDissolveTables = "adce,sroa," JULIET_COMBINE;

constexpr const char* kVectorizeLoops =
    "simplifycfg,loop-mssa(loop-rotate,licm<allowspeculation>),loop(indvars,loop-deletion),loop-vectorize,loop-load-"
    "elim," JULIET_COMBINE ",simplifycfg";

constexpr const char* kUnrollLoops = "loop-unroll<O2;no-runtime;no-partial>,loop-mssa(licm<allowspeculation>)";

constexpr const char* kUnrollForPolls = "loop-unroll<O2;no-runtime;no-partial>," JULIET_COMBINE ",simplifycfg";

constexpr const char* kFinish =
    "simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts>,"
    "slp-vectorizer,vector-combine," JULIET_COMBINE ",div-rem-pairs";

#undef JULIET_COMBINE

class Pipeline {
public:
    Pipeline(llvm::LLVMContext& context, llvm::TargetMachine& target)
        : instrumentation_(context, false), builder_(&target, tuning(), std::nullopt, &callbacks_) {
        instrumentation_.registerCallbacks(callbacks_, &modules_);
        builder_.registerModuleAnalyses(modules_);
        builder_.registerCGSCCAnalyses(components_);
        builder_.registerFunctionAnalyses(functions_);
        builder_.registerLoopAnalyses(loops_);
        builder_.crossRegisterProxies(loops_, functions_, components_, modules_);
    }

    void optimize(llvm::Function& function) {
        run(function, kSimplify);
        if (function.hasFnAttribute(kHelperAttribute)) return;
        if (has_loops(function)) {
            run(function, kShapeLoops);
            if (hoist_range_checks(loops_of(function))) {
                forget(function);
                run(function, kTidyLoops);
            }
            run(function, kCountLoops);
        }
        if (function.size() > 1) run(function, kRemoveRedundancy);
        if (has_loops(function)) {
            if (select_from_small_tables(loops_of(function))) {
                forget(function);
                run(function, kDissolveTables);
            }
            if (remove_needless_polls(loops_of(function))) forget(function);
            run(function, kVectorizeLoops);
            run(function, kUnrollLoops);
            if (count_remainders(loops_of(function))) forget(function);
        }
        run(function, kFinish);
        // Packing the iterations of such a loop into vectors would only lengthen its chain of dependences.
        if (space_out_polls(loops_of(function))) run(function, kUnrollForPolls);
        add_polls(loops_of(function));
        keep_owners_alive(loops_of(function));
        forget(function);
    }

private:
    static llvm::PipelineTuningOptions tuning() {
        llvm::PipelineTuningOptions options;
        options.SLPVectorization = true;
        return options;
    }

    void run(llvm::Function& function, const char* passes) {
        const auto [entry, is_new] = stages_.try_emplace(passes);
        if (is_new) llvm::cantFail(builder_.parsePassPipeline(entry->second, passes));
        entry->second.run(function, functions_);
    }

    bool has_loops(llvm::Function& function) { return !functions_.getResult<llvm::LoopAnalysis>(function).empty(); }

    LoopFacts loops_of(llvm::Function& function) {
        return {function, functions_.getResult<llvm::LoopAnalysis>(function),
                functions_.getResult<llvm::DominatorTreeAnalysis>(function),
                functions_.getResult<llvm::ScalarEvolutionAnalysis>(function)};
    }

    void forget(llvm::Function& function) { functions_.invalidate(function, llvm::PreservedAnalyses::none()); }

    llvm::PassInstrumentationCallbacks callbacks_;
    llvm::StandardInstrumentations instrumentation_;  // serves options such as -print-after
    llvm::PassBuilder builder_;
    llvm::LoopAnalysisManager loops_;
    llvm::FunctionAnalysisManager functions_;
    llvm::CGSCCAnalysisManager components_;
    llvm::ModuleAnalysisManager modules_;
    std::map<const char*, llvm::FunctionPassManager> stages_;
};

}  // namespace

void optimize(llvm::Module& module, llvm::TargetMachine& target) {
    {
        Pipeline pipeline(module.getContext(), target);
        for (llvm::Function& function : module) {
            if (!function.isDeclaration()) pipeline.optimize(function);
        }
    }
    inline_helpers(module);
}

}  // namespace juliet::llvm_backend
