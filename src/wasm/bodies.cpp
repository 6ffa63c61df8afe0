#include "wasm/bodies.h"

#include <algorithm>
#include <set>

#include "codegen/ssa/flow.h"
#include "codegen/ssa/source_table.h"
#include "inference/speculation.h"
#include "optimizer/compile.h"
#include "wasm/foreign.h"

namespace juliet::wasm {
namespace {

class AlonePolicy final : public codegen::Policy {
public:
    codegen::Linkage linkage_of(CodeInstance* /*callee*/, bool /*is_cold*/) override {
        return codegen::Linkage::Direct;
    }
};

constexpr size_t kMostWarnings = 4;

// What may lead to the user's code is no error path, even if a `throw` or an `exit` always follows.
std::vector<bool> error_paths(const Body& body) {
    const ssa::Function& function = body.function;
    std::vector<bool> is_error_path = codegen::analyze_flow(function).is_cold;
    const auto is_written_by_user = [&](ssa::ValueId id) {
        const ssa::Instruction& instruction = function[id];
        if (instruction.op == ssa::Op::Invoke &&
            !is_library_module(static_cast<CodeInstance*>(instruction.object)->instance->method->module))
            return true;
        return !ssa::is_terminator(instruction.op) && instruction.location != ssa::kNone &&
               !is_library_module(function.locations[instruction.location].code->module);
    };
    for (auto id = static_cast<ssa::BlockId>(function.blocks.size()); id-- > 0;) {
        const ssa::Block& block = function.blocks[id];
        if ((id == 0 && body.is_users()) || std::ranges::any_of(block.instructions, is_written_by_user) ||
            std::ranges::any_of(block.successors, [&](ssa::BlockId next) { return !is_error_path[next]; }))
            is_error_path[id] = false;
    }
    return is_error_path;
}

bool is_users_frame(const SourceFrame& frame) {
    const auto* instance = as<MethodInstance>(frame.origin);
    const Method* method = instance != nullptr ? instance->method : as<Method>(frame.origin);
    return method != nullptr && !is_library_module(method->module);
}

bool is_same_line(const SourceFrame& a, const SourceFrame& b) { return a.file == b.file && a.line == b.line; }

std::string chain_text(const Frames& frames) {
    std::string text;
    for (const SourceFrame& frame : frames) {
        if (frame.file->view().find("sysimg/wasm/") != std::string_view::npos) continue;
        text += std::string("\n  in ") + frame.function->c_str() + " at " + frame.file->c_str() + ":" +
                std::to_string(frame.line);
    }
    return text;
}

}  // namespace

bool Body::is_users() const { return !is_library_module(code->instance->method->module); }

Frames Body::frames_at(ssa::ValueId id) const {
    Frames frames;
    for (ssa::LocationId at = function[id].location; at != ssa::kNone; at = function.locations[at].inlined_at) {
        const ssa::Location& location = function.locations[at];
        describe_statement(location.code, location.statement, location.origin, frames);
    }
    return frames;
}

Body& Bodies::operator[](CodeInstance* code) {
    Body& body = bodies_[code];
    if (body.code != nullptr) return body;
    kept_.push_back(body.code = code);
    if (constant_result(code) != nullptr) return body;
    body.function = optimized_ir(code);
    body.is_error_path = error_paths(body);
    find_unavailable(body);
    return body;
}

// Machine code is traced back to the instructions with the same place in the source, or else to the first.
void Bodies::find_unavailable(Body& body) const {
    AlonePolicy policy;
    const codegen::LoweredModule lowered = codegen::lower_module({&body.code, 1}, policy);
    const machine::Function& function = lowered.module.functions[lowered.functions[0].specialized];
    std::vector<Frames> places;
    bool is_cold = false;
    for (size_t i = 0; i < function.instructions.size(); ++i) {
        const machine::Instruction& instruction = function.instructions[i];
        if (instruction.op == machine::Op::Label) is_cold = function.blocks[instruction.a].is_cold;
        const Unavailable found = unavailable_action(runtime_, lowered, function, i);
        if (found.action.empty() || (is_cold && found.is_for_unknown_types)) continue;
        Frames frames;
        const machine::CodeLocation location{0, instruction.location};
        codegen::describe_offset(lowered.functions[0].sources, {&location, 1}, 0, frames);
        if (is_cold && !body.is_users() && std::ranges::none_of(frames, is_users_frame)) continue;
        while (places.size() < body.function.values.size()) places.push_back(body.frames_at(places.size()));
        bool is_traced = false;
        for (const ssa::Block& block : body.function.blocks) {
            for (const ssa::ValueId id : block.instructions) {
                if (body.function[id].op == ssa::Op::Phi || !std::ranges::equal(places[id], frames, is_same_line))
                    continue;
                body.unavailable.try_emplace(id, found.action);
                is_traced = true;
            }
        }
        if (!is_traced) body.unavailable.try_emplace(body.function.blocks[0].instructions[0], found.action);
    }
}

// A cycle of calls is taken to fit.
bool Bodies::fits(Body& body) {
    using enum Body::Fitness;
    if (body.fitness != Unknown) return body.fitness == Fits;
    body.fitness = body.unavailable.empty() ? Fits : DoesNotFit;
    for (ssa::BlockId block = 0; block < body.function.blocks.size() && body.fitness == Fits; ++block) {
        for (const ssa::ValueId id : body.function.blocks[block].instructions) {
            if (body.is_error_path[block] || body.function[id].op != ssa::Op::Invoke) continue;
            if (fits((*this)[static_cast<CodeInstance*>(body.function[id].object)])) continue;
            body.fitness = DoesNotFit;
            break;
        }
    }
    return body.fitness == Fits;
}

Verdict judge(std::span<Body* const> roots) {
    struct Arrival {
        const Body* caller;
        ssa::ValueId site;
    };
    std::unordered_map<const Body*, Arrival> arrivals;
    std::vector<const Body*> reached(roots.begin(), roots.end());
    for (const Body* root : roots) arrivals[root] = {nullptr, 0};
    const auto message = [&](const Body* body, const Body::Obstacle& obstacle) {
        Frames frames = obstacle.frames;
        for (Arrival at = arrivals[body]; at.caller != nullptr; at = arrivals[at.caller]) {
            const Frames outer = at.caller->frames_at(at.site);
            frames.insert(frames.end(), outer.begin(), outer.end());
        }
        return obstacle.action + chain_text(frames);
    };
    const auto follow_calls = [&](bool takes_guesses) {
        for (size_t next = 0; next < reached.size(); ++next) {
            const Body* body = reached[next];
            for (const Body::Call& call : body->required_calls) {
                if (!takes_guesses && body->polymorphic.contains(call.site) && !call.callee->is_users()) continue;
                if (arrivals.try_emplace(call.callee, body, call.site).second) reached.push_back(call.callee);
            }
        }
    };
    follow_calls(false);
    const size_t required = reached.size();
    follow_calls(true);
    Verdict verdict;
    std::set<std::string> warned;
    for (size_t i = 0; i < reached.size(); ++i) {
        const Body* body = reached[i];
        for (const Body::Obstacle& obstacle : body->obstacles) {
            if (!obstacle.is_limit && (i < required || std::ranges::any_of(obstacle.frames, is_users_frame)))
                return {"WebAssembly cannot hold a program that " + message(body, obstacle), {}};
            if (warned.size() < kMostWarnings && warned.insert(obstacle.action).second)
                verdict.warnings.push_back("the module will throw if it " + message(body, obstacle));
        }
    }
    return verdict;
}

}  // namespace juliet::wasm
