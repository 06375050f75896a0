// The runtime under libFuzzer. It boots once, with the words of CLAUSE_FUZZ_COMMAND, and runs fuzz.erl, which
// asks for each input. The builtins of the module `fuzzer` reach what Erlang code otherwise cannot.
#include <cstdlib>
#include <utility>

#include "builtins/builtins.hpp"
#include "core/boot/boot.hpp"
#include "core/boot/command_line.hpp"
#include "core/builtin/builtin.hpp"
#include "core/code/accelerator.hpp"
#include "core/code/module.hpp"
#include "core/code/module_table.hpp"
#include "core/host/environment.hpp"
#include "core/scheduler/lookout.hpp"
#include "core/scheduler/scheduler.hpp"
#include "native/native_host.hpp"
#include "posix/embedded_library.hpp"
#include "wasm_glue/web/assets/beam_columns.hpp"

namespace clause {
namespace {

std::optional<std::span<const std::uint8_t>> waiting_input;
bool is_input_wanted = false;

Result next_input(Context &context) {
    is_input_wanted = !waiting_input;
    if (waiting_input) return make_binary(context.heap, *std::exchange(waiting_input, std::nullopt));
    end_time_slice();
    return trap<next_input>(context);
}

void run_until_input_is_wanted() {
    for (is_input_wanted = false; !is_input_wanted;) {
        const StepOutcome outcome = step(0);
        if (outcome.state == StepOutcome::State::halted) panic("the fuzz target has failed");
        if (outcome.state == StepOutcome::State::idle) Lookout().look();
    }
}

/// They are off in the fuzzer, so that a call runs OTP's body.
const BuiltinEntry *accelerator_of(const Function &function) {
    emulator_flags.uses_accelerators = true;
    const BuiltinEntry *entry = find_accelerator(function);
    emulator_flags.uses_accelerators = false;
    return entry;
}

/// [{Module, Name, Arity}] of the exported functions that are loaded and have one.
Result accelerated(Heap &heap) {
    ListBuilder found(heap);
    for (const Module *module : current_modules()) {
        for (const Function *function : module->exports) {
            if (accelerator_of(*function) != nullptr)
                found.add(heap.tuple(module->name, function->name, Term::small(function->arity)));
        }
    }
    return found.finish();
}

/// {ok, Result} or declined, for one of those.
Result accelerate(Context &context, Atom module, Atom name, Tuple arguments) {
    const Function &function = *export_for(module, name, arguments.elements().size()).target;
    const Result result = accelerator_of(function)->function(context, arguments.elements().data());
    if (result.failed()) return "declined"_atom;
    return context.heap.tuple("ok"_atom, result.value());
}

/// Gives how many files could be read.
Result read_archive(Bytes bytes) {
    const std::optional<Archive> archive = Archive::open(bytes);
    if (!archive) return "refused"_atom;
    std::int64_t count = 0;
    for (std::vector<std::string> paths = archive->list(""); !paths.empty();) {
        const std::string path = std::move(paths.back());
        paths.pop_back();
        const std::optional<Archive::Entry> entry = archive->find(path);
        if (const auto contents = archive->read(path)) {
            CLAUSE_ASSERT(entry && entry->size == contents->size());
            ++count;
        }
        if (path.empty()) continue;
        for (const std::string &name : archive->list(path)) paths.push_back((path + '/').append(name));
    }
    return Term::small(count);
}

Result join_block(Heap &heap, Bytes block, std::int64_t size) {
    const auto files = join_columns(block, size);
    return files ? make_binary(heap, *files) : "refused"_atom;
}

void start() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<next_input>("fuzzer", "next_input"),   bif<accelerated>("fuzzer", "accelerated"),
        bif<accelerate>("fuzzer", "accelerate"),   bif<read_archive>("fuzzer", "read_archive"),
        bif<join_block>("fuzzer", "join_columns"),
    };
    native_host().take_over_process();
    register_all_builtins();
    const BootSettings settings{.arguments = split_words("+S 1 --no-accelerators " +
                                                         get_environment("CLAUSE_FUZZ_COMMAND").value_or("")),
                                .library = Archive::open(embedded_library())};
    if (!register_builtins(kEntries) || boot(settings)) panic("the fuzzer cannot start");
    run_until_input_is_wanted();
}

}  // namespace
}  // namespace clause

// NOLINTBEGIN(*-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int * /*argument_count*/, char *** /*arguments*/) {
    clause::start();
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *bytes, std::size_t size) {
    clause::waiting_input.emplace(bytes, size);
    clause::run_until_input_is_wanted();
    return 0;
}
// NOLINTEND(*-identifier-naming)
