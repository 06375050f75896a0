#include "core/compiler/unit.hpp"

#include <algorithm>
#include <utility>

#include "core/compiler/function_compiler.hpp"
#include "core/compiler/wasm_module.hpp"
#include "core/interpreter/function_code.hpp"
#include "core/interpreter/op.hpp"

namespace clause {
namespace {

/// About 1 MB of wasm. A browser's main thread refuses 8 MB.
constexpr std::size_t kFullInstructions = 30'000;

bool can_compile(Function &function) {
    if (function.builtin != nullptr) return false;
    prepare(function);
    FunctionCode &code = *function.decoded;
    // Compiled callers would go on calling a stub after a NIF has replaced it.
    code.is_refused |= function.is_nif_stub || code.offsets.size() > FunctionCompiler::kMostInstructions;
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

/// All is loaded already, so every symbol is a constant.
class LiveLinkage final : public Linkage {
  public:
    LiveLinkage() : Linkage(RuntimeLayout().with_machine_at(std::uintptr_t(&machine))) {}

    void push(wasm::Code &code, const DecodedFunction &decoded, Symbol symbol) override {
        const Word value = symbol.resolve(decoded);
        symbol.is_term() ? code.i64(value) : code.i32(value);
    }
    void call(wasm::Code &code, const DecodedFunction &decoded, Symbol symbol) override {
        code.call(module.import(symbol.resolve(decoded), wasm::signature_of(BuiltinFunction())));
    }
    wasm::Callee runtime_function(AnyFunction function, const wasm::Signature &signature) override {
        return module.import(std::uintptr_t(function), signature);
    }
    std::optional<wasm::Callee> compiled_function(const Callable &callee) override {
        if (const auto member = members.find(&callee); member != members.end())
            return {{false, member->second}};
        if (callee.role != Callable::Role::function || callee.code == call_unlinked) return std::nullopt;
        return module.import(std::uintptr_t(callee.code), wasm::signature_of(call_unlinked));
    }
    std::uint32_t index_of(const wasm::Signature &signature) override {
        return module.definitions.index_of(signature);
    }
    std::uint8_t hint(const DecodedFunction &decoded, std::size_t index) override {
        return op_of(decoded, index)->hint;
    }
    std::uint32_t hint_address(const DecodedFunction &decoded, std::size_t index) override {
        return std::uintptr_t(&op_of(decoded, index)->hint);
    }

    wasm::Module module;
    std::unordered_map<const Callable *, std::uint32_t> members;
};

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
    LiveLinkage linkage;
    for (const auto &member : members) {
        if (member->has_entry) linkage.members.emplace(member->decoded.function, linkage.members.size());
    }

    std::vector<CompiledCode *> links;
    const auto define = [&](const Function &function, std::string_view suffix, CompiledCode &link,
                            wasm::Code code) {
        linkage.module.definitions.add(name_of(function, suffix), wasm::signature_of(call_unlinked),
                                       std::move(code));
        links.push_back(&link);
    };
    for (const auto &member : members) {
        Function &function = *member->decoded.function;
        if (member->has_entry)
            define(function, "", function.code,
                   FunctionCompiler(linkage, member->decoded, Variant::entry).compile());
    }
    for (const auto &member : members) {
        Function &function = *member->decoded.function;
        FunctionCode &code = *function.decoded;
        if (member->has_resume)
            define(function, " resumed", code.resume,
                   FunctionCompiler(linkage, member->decoded, Variant::resume).compile());
        if (member->has_entry && FunctionCompiler::needs_closure_entry(function)) {
            define(function, " closure", code.closure,
                   FunctionCompiler::compile_closure_entry(linkage, function));
        }
        std::ranges::move(member->decoded.attachments, std::back_inserter(code.attachments));
    }
    if (links.empty()) return true;

    std::uintptr_t slot = installer.install(linkage.module.finish(), links.size());
    if (slot == 0) {
        for (const auto &member : members) member->decoded.function->decoded->is_refused = true;
        return false;
    }
    for (CompiledCode *link : links) *link = reinterpret_cast<CompiledCode>(slot++);
    return true;
}

}  // namespace clause
