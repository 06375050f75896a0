#include "core/compiler/unit.hpp"

#include <algorithm>
#include <utility>

#include "core/compiler/function_compiler.hpp"
#include "core/compiler/machine_code.hpp"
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
    if (function.is_nif_stub || code.offsets.size() > FunctionCompiler::kMostInstructions)
        code.is_refused.store(true);
    return !code.is_refused.load();
}

MachineCode make_code(wasm::Module &module, [[maybe_unused]] CodeInstaller *installer) {
    if constexpr (kIsWasm) {
        MachineCode code;
        const std::uint32_t count = module.definitions.count();
        const std::uintptr_t first = installer->install(module.finish(), count);
        for (std::uintptr_t slot = first; first != 0 && slot < first + count; ++slot)
            code.entries.push_back(reinterpret_cast<CompiledCode>(slot));
        if (first != 0)
            code.memory = {installer, [=](CodeInstaller *from) { from->uninstall(first, count); }};
        return code;
    } else {
        return make_machine_code(module);
    }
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
    LiveLinkage()
        : Linkage(RuntimeLayout().with_machine_at(kIsWasm ? std::uintptr_t(&machine) : 0), !kIsWasm) {}

    void push(wasm::Code &code, const DecodedFunction &decoded, Symbol symbol) override {
        const Word value = symbol.resolve(decoded);
        symbol.is_term() ? code.i64(value) : code.address(value);
    }
    void call(wasm::Code &code, const DecodedFunction &decoded, Symbol symbol) override {
        code.call(module.import(symbol.resolve(decoded), wasm::signature_of(BuiltinFunction())));
    }
    wasm::Callee runtime_function(AnyFunction function, const wasm::Signature &signature) override {
        return module.import(std::uintptr_t(function), signature);
    }
    std::optional<wasm::Callee> compiled_function(const Callable &callee) override {
        if (callee.role != Callable::Role::function) return std::nullopt;
        const Function &function = *callee.target;
        if (const auto member = members.find(&callee); member != members.end())
            return {{false, member->second}};
        if (!function.is_compiled()) return std::nullopt;
        return module.import(std::uintptr_t(function.code.load()), wasm::signature_of(call_unlinked));
    }
    std::uint32_t index_of(const wasm::Signature &signature) override {
        return module.definitions.index_of(signature);
    }
    std::uint8_t hint(const DecodedFunction &decoded, std::size_t index) override {
        return __atomic_load_n(&op_of(decoded, index)->hint, __ATOMIC_RELAXED);
    }
    std::uint64_t hint_address(const DecodedFunction &decoded, std::size_t index) override {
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
    if (function.is_compiled() || !can_compile(function)) return nullptr;
    Member &member = member_for(function);
    if (std::exchange(member.has_entry, true)) return nullptr;
    instruction_count_ += member.decoded.instructions.size();
    return &member.decoded;
}

void Unit::add_resume(Function &function) {
    if (!can_compile(function) || function.decoded->resume.load() != nullptr) return;
    Member &member = member_for(function);
    if (member.decoded.resume_count == 0 || std::exchange(member.has_resume, true)) return;
    instruction_count_ += member.decoded.instructions.size();
}

bool Unit::is_full() const { return instruction_count_ >= kFullInstructions; }

void Unit::install(CodeInstaller *installer) {
    const auto members = std::exchange(members_, {});
    instruction_count_ = 0;
    LiveLinkage linkage;
    wasm::Definitions &definitions = linkage.module.definitions;
    for (const auto &member : members) {
        if (member->has_entry) linkage.members.emplace(member->decoded.function, linkage.members.size());
    }
    const auto define = [&](const Member &member, std::string_view suffix, wasm::Code code) {
        definitions.add(name_of(*member.decoded.function, suffix), wasm::signature_of(call_unlinked),
                        std::move(code));
    };
    for (const auto &member : members) {
        if (member->has_entry)
            define(*member, "", FunctionCompiler(linkage, member->decoded, Variant::entry).compile());
    }
    for (const auto &member : members) {
        if (member->has_resume)
            define(*member, " resumed",
                   FunctionCompiler(linkage, member->decoded, Variant::resume).compile());
        if (member->has_closure())
            define(*member, " closure",
                   FunctionCompiler::compile_closure_entry(linkage, *member->decoded.function));
    }
    if (definitions.count() == 0) return;

    const MachineCode made = make_code(linkage.module, installer);
    auto entry = made.entries.begin();
    std::size_t variant = linkage.members.size();
    for (const auto &member : members) {
        FunctionCode &code = *member->decoded.function->decoded;
        if (made.entries.empty()) {
            code.is_refused.store(true);
            continue;
        }
        std::ranges::move(member->decoded.attachments, std::back_inserter(code.attachments));
        if (made.memory != nullptr) code.machine_code.push_back(made.memory);
        if (member->has_resume) code.resume.store(made.entries[variant++]);
        if (member->has_closure()) code.closure = made.entries[variant++];
        // Last, as other threads take it to mean that the rest is there.
        if (member->has_entry) member->decoded.function->code.store(*entry++);
    }
}

bool Unit::Member::has_closure() const {
    return has_entry && FunctionCompiler::needs_closure_entry(*decoded.function);
}

std::vector<std::uint8_t> wasm_of(Function &function) {
    if (!can_compile(function)) return {};
    const DecodedFunction decoded = decode(function);
    LiveLinkage linkage;
    linkage.members.emplace(&function, 0);
    linkage.module.definitions.add(name_of(function, ""), wasm::signature_of(call_unlinked),
                                   FunctionCompiler(linkage, decoded, Variant::entry).compile());
    return linkage.module.finish();
}

}  // namespace clause
