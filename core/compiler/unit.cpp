#include "core/compiler/unit.hpp"

#include <algorithm>
#include <utility>

#include "core/compiler/function_compiler.hpp"
#include "core/interpreter/function_code.hpp"

namespace clause {
namespace {

/// About 1 MB of wasm. A browser's main thread refuses 8 MB.
constexpr std::size_t kFullInstructions = 30'000;
constexpr std::size_t kMostFunctionInstructions = 80'000;

bool can_compile(Function &function) {
    if (function.builtin != nullptr) return false;
    prepare(function);
    FunctionCode &code = *function.decoded;
    // Compiled callers would go on calling a stub after a NIF has replaced it.
    code.is_refused |= function.is_nif_stub || code.offsets.size() > kMostFunctionInstructions;
    return !code.is_refused;
}

std::string name_of(const Function &function, std::string_view suffix) {
    std::string name(function.module.text());
    return name.append(":")
        .append(function.name.text())
        .append("/")
        .append(std::to_string(function.arity))
        .append(suffix);
}

}  // namespace

Unit::Member &Unit::member_for(Function &function) {
    const auto found =
        std::ranges::find(members_, &function, [](const auto &member) { return member->decoded.function; });
    return found != members_.end() ? **found : *members_.emplace_back(new Member{decode(function)});
}

const DecodedFunction *Unit::add_entry(Function &function) {
    if (function.code != call_unlinked || !can_compile(function)) return nullptr;
    Member &member = member_for(function);
    if (std::exchange(member.has_entry, true)) return nullptr;
    instruction_count_ += member.decoded.instructions.size();
    return &member.decoded;
}

void Unit::add_resume(Function &function) {
    if (!can_compile(function) || function.decoded->resume != nullptr) return;
    Member &member = member_for(function);
    if (member.decoded.resume_count == 0 || std::exchange(member.has_resume, true)) return;
    instruction_count_ += member.decoded.instructions.size();
}

bool Unit::is_full() const { return instruction_count_ >= kFullInstructions; }

bool Unit::install(CodeInstaller &installer) {
    const auto members = std::exchange(members_, {});
    instruction_count_ = 0;
    UnitIndex index;
    for (const auto &member : members) {
        if (member->has_entry) index.emplace(member->decoded.function, index.size());
    }

    wasm::Module module;
    std::vector<CompiledCode *> links;
    const auto define = [&](const Function &function, std::string_view suffix, CompiledCode &link,
                            wasm::Code code) {
        module.add_function(name_of(function, suffix), module.signature(call_unlinked), std::move(code));
        links.push_back(&link);
    };
    for (const auto &member : members) {
        Function &function = *member->decoded.function;
        if (member->has_entry)
            define(function, "", function.code,
                   FunctionCompiler(module, index, member->decoded, Variant::entry).compile());
    }
    for (const auto &member : members) {
        Function &function = *member->decoded.function;
        FunctionCode &code = *function.decoded;
        if (member->has_resume)
            define(function, " resumed", code.resume,
                   FunctionCompiler(module, index, member->decoded, Variant::resume).compile());
        if (member->has_entry && function.lambda != nullptr && function.lambda->captured != 0) {
            define(function, " closure", code.closure,
                   FunctionCompiler::compile_closure_entry(function, {false, index[&function]}));
        }
        std::ranges::move(member->decoded.attachments, std::back_inserter(code.attachments));
    }
    if (links.empty()) return true;

    std::uintptr_t slot = installer.install(module.finish(), links.size());
    if (slot == 0) {
        for (const auto &member : members) member->decoded.function->decoded->is_refused = true;
        return false;
    }
    for (CompiledCode *link : links) *link = reinterpret_cast<CompiledCode>(slot++);
    return true;
}

}  // namespace clause
