#include "builtins/clause_linker/selection.hpp"

#include <algorithm>
#include <charconv>
#include <deque>

#include "core/code/loader.hpp"
#include "core/compiler/function_compiler.hpp"
#include "core/support/text.hpp"

#pragma clang diagnostic ignored "-Wc23-extensions"

namespace clause {
namespace {

constexpr char kHotFunctions[] = {
#embed "hot_functions.txt"
};

// Sizes count instructions, each of which becomes some thirty bytes.
constexpr std::size_t kMostOwn = 400'000;
/// Of a larger application, only the functions that are likely to need it get a resume variant.
constexpr std::size_t kMostOwnToResume = 40'000;
/// What an application calls may add so many times its own size, up to a limit.
constexpr std::size_t kCalledPerOwn = 40;
constexpr std::size_t kMostCalled = 60'000;
/// Larger functions of OTP are generated tables, of which a call runs little.
constexpr std::size_t kLargestCalled = 2'000;

bool uses_floats(const DecodedFunction &decoded) {
    const auto is_float = [](const Operand &operand) {
        return operand.kind == Operand::Kind::float_register ||
               (operand.is_constant() && operand.term().is_float());
    };
    return std::ranges::any_of(decoded.operands, is_float);
}

bool waits(const DecodedFunction &decoded) {
    return std::ranges::contains(decoded.instructions, Opcode::wait, &Instruction::opcode);
}

/// Whether it waits, recurses, or calls funs, which may do either or be interpreted.
bool is_often_resumed(const DecodedFunction &decoded) {
    const auto may_unwind = [&](const Instruction &call) {
        return call.opcode == Opcode::call &&
               (call.callee == decoded.function || CallKind(call.variant) != CallKind::direct);
    };
    return waits(decoded) || std::ranges::any_of(decoded.instructions, may_unwind);
}

class Chooser {
  public:
    explicit Chooser(const Archive &archive) : archive_(archive), applications_(archive.list("lib")) {}

    std::map<std::string, ChosenModule> choose(std::span<const Atom> own_modules) {
        for (const Atom name : own_modules) add_own(name);
        add_called(size_ + std::min(size_ * kCalledPerOwn, kMostCalled));
        add_listed({kHotFunctions, sizeof kHotFunctions});
        std::erase_if(modules_, [](const auto &entry) { return entry.second.functions.empty(); });
        return std::move(modules_);
    }

  private:
    /// Without functions if there is no such module.
    std::span<Function> functions_of(std::string_view name) {
        const auto [entry, is_new] = modules_.try_emplace(std::string(name));
        std::unique_ptr<Module> &module = entry->second.module;
        for (auto application = applications_.begin();
             is_new && !module && application != applications_.end(); ++application) {
            if (const auto beam = archive_.read("lib/" + *application + "/ebin/" + entry->first + ".beam"))
                module = prepare_module(*beam).module;
            if (module && module->name.text() != name) module.reset();
        }
        return module ? module->functions : std::span<Function>();
    }

    Function *find(std::string_view module, std::string_view name, unsigned arity) {
        for (Function &function : functions_of(module)) {
            if (function.arity == arity && function.name.text() == name) return &function;
        }
        return nullptr;
    }

    /// Null if it cannot be compiled, or is larger than `most`.
    ChosenFunction *add(Function *function, std::size_t most = FunctionCompiler::kMostInstructions) {
        if (function == nullptr || function->builtin != nullptr || function->is_nif_stub) return nullptr;
        auto &chosen = modules_[std::string(function->module.text())].functions;
        if (const auto found = chosen.find(function); found != chosen.end()) return &found->second;
        DecodedFunction decoded = decode(*function);
        if (decoded.instructions.size() > most) return nullptr;
        size_ += decoded.instructions.size();
        const bool has_floats = uses_floats(decoded);
        ChosenFunction &added = chosen[function] = {std::move(decoded), false, has_floats};
        unexplored_.push_back(&added);
        return &added;
    }

    void add_own(Atom name) {
        std::vector<ChosenFunction *> added;
        for (Function &function : functions_of(name.text())) {
            if (function.name == "module_info"_atom || size_ >= kMostOwn) continue;
            if (ChosenFunction *chosen = add(&function)) added.push_back(chosen);
        }
        const bool has_floats = std::ranges::any_of(added, &ChosenFunction::expects_floats);
        for (ChosenFunction *chosen : added) {
            chosen->resumes = size_ <= kMostOwnToResume;
            chosen->expects_floats = has_floats;
        }
    }

    /// The nearest first.
    void add_called(std::size_t most_size) {
        for (; !unexplored_.empty(); unexplored_.pop_front()) {
            ChosenFunction &caller = *unexplored_.front();
            caller.resumes |= is_often_resumed(caller.decoded);
            for (const Instruction &instruction : caller.decoded.instructions) {
                if (size_ < most_size) add(function_used_by(caller.decoded, instruction), kLargestCalled);
            }
        }
    }

    /// What an instruction calls or makes a fun of, or null.
    Function *function_used_by(const DecodedFunction &decoded, const Instruction &instruction) {
        if (const Callable *callee = instruction.callee) {
            return callee->role == Callable::Role::function
                       ? callee->target
                       : find(callee->module.text(), callee->name.text(), callee->arity);
        }
        if (instruction.opcode != Opcode::put_object || Header(instruction.number).kind() != Kind::fun)
            return nullptr;
        for (Function &function : decoded.function->owner->functions) {
            if (std::uintptr_t(function.lambda) == decoded.sources(instruction)[0].value) return &function;
        }
        return nullptr;
    }

    void add_listed(std::string_view list) {
        bool is_wanted = false;
        for (const std::string_view line : split(list, '\n')) {
            const std::vector<std::string_view> words = split(line, ' ');
            if (words[0] == "with") {
                is_wanted = !functions_of(words[1]).empty();
            } else if (is_wanted && words[0] != "#") {
                for (const std::string_view word : std::span(words).subspan(1))
                    add_listed_function(words[0], word);
            }
        }
    }

    /// `word` is as in "foldl/3".
    void add_listed_function(std::string_view module, std::string_view word) {
        const std::size_t slash = word.rfind('/');
        unsigned arity = 0;
        std::from_chars(word.data() + slash + 1, word.data() + word.size(), arity);
        if (ChosenFunction *chosen = add(find(module, word.substr(0, slash), arity)))
            chosen->resumes |= waits(chosen->decoded);
    }

    const Archive &archive_;
    const std::vector<std::string> applications_;
    std::map<std::string, ChosenModule> modules_;
    std::deque<ChosenFunction *> unexplored_;
    std::size_t size_ = 0;
};

}  // namespace

std::map<std::string, ChosenModule> choose_functions(const Archive &archive,
                                                     std::span<const Atom> own_modules) {
    return Chooser(archive).choose(own_modules);
}

}  // namespace clause
