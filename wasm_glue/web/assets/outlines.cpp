#include "wasm_glue/web/assets/outlines.hpp"

#include <algorithm>

#include "core/code/beam_file.hpp"
#include "core/code/compact_reader.hpp"
#include "core/code/loader.hpp"
#include "core/code/module_table.hpp"
#include "core/interpreter/exception.hpp"
#include "core/interpreter/transfer.hpp"
#include "core/process/vital_processes.hpp"
#include "wasm_glue/web/assets/gate.hpp"
#include "wasm_glue/web/assets/packs.hpp"

namespace clause {
namespace {

using Buffer = std::vector<std::uint8_t>;

constexpr std::size_t kWordBytes = 4;
/// An error would end the system with a vital process, so that fetches again, after pauses that double.
constexpr std::int64_t kRetries = 6;
constexpr std::int64_t kFirstPauseNanoseconds = 250'000'000;

void append(Buffer &buffer, std::span<const std::uint8_t> bytes) {
    buffer.insert(buffer.end(), bytes.begin(), bytes.end());
}

/// Adds what `write` adds, after its size and before its padding.
template <class Write>
void append_sized(Buffer &buffer, Write write) {
    const std::size_t start = buffer.size() + kWordBytes;
    buffer.resize(start);
    write();
    const std::uint32_t size = std::byteswap(std::uint32_t(buffer.size() - start));
    std::memcpy(&buffer[start - kWordBytes], &size, kWordBytes);
    buffer.resize(buffer.size() + -buffer.size() % kWordBytes);
}

void merge_code(Buffer &whole, CompactReader kept, CompactReader absent, CompactReader cuts) {
    while (!cuts.at_end()) {
        append(whole, kept.bytes(cuts.next().value));
        kept.bytes(cuts.next().value);
        append(whole, absent.bytes(cuts.next().value));
    }
}

bool is_outline(const Module &module) { return std::ranges::any_of(module.functions, is_absent); }

/// Gives a loaded outline the code of its whole file, in which all that its decoded functions refer to is the
/// same.
void complete(Module &outline) {
    const std::optional<Buffer> file = read_outlined_module(outline.name);
    const std::unique_ptr<Module> whole = file ? prepare_module(*file).module : nullptr;
    if (whole == nullptr || whole->md5 != outline.md5 || whole->functions.size() != outline.functions.size())
        return;
    outline.code = std::move(whole->code);
    outline.label_count = whole->label_count;
    outline.locations = std::move(whole->locations);
    outline.big_integer_offsets = std::move(whole->big_integer_offsets);
    for (std::size_t index = 0; index < outline.functions.size(); ++index) {
        outline.functions[index].code_start = whole->functions[index].code_start;
        outline.functions[index].code_end = whole->functions[index].code_end;
    }
}

/// Completes the loaded versions of the module `name` if it can, and else gives the pack that they need.
Asset *complete_or_pack(Heap & /*heap*/, Term name) {
    if (!name.is_atom()) return nullptr;
    for (const Module *module : {current_module(Atom(name)), old_module(Atom(name))}) {
        if (module == nullptr || !is_outline(*module)) continue;
        Asset *const pack = pack_with_filling(module->name);
        if (pack != nullptr && !pack->is_present()) return pack;
        complete(*module->functions[0].owner);
    }
    return nullptr;
}

/// Null if it has been purged meanwhile.
Function *function_at(Atom module_name, std::int64_t address) {
    for (const Module *module : {current_module(module_name), old_module(module_name)}) {
        for (Function &function : module != nullptr ? module->functions : std::span<Function>()) {
            if (std::cmp_equal(std::uintptr_t(&function), address)) return &function;
        }
    }
    return nullptr;
}

Result call_when_present(Process &process, Atom module, Atom name, std::int64_t address, Term arguments,
                         std::int64_t retries) {
    if (Asset *const pack = complete_or_pack(process.heap, module)) {
        const Availability availability = pack->request(process.pid());
        const bool tries_again =
            availability == Availability::failed && retries < kRetries && VitalProcesses().contains(process);
        if (tries_again) pack->request_after(kFirstPauseNanoseconds << retries++, process.pid());
        if (tries_again || availability == Availability::pending) {
            return park<call_when_present>(process, module, name, Term::small(address), arguments,
                                           Term::small(retries));
        }
    }
    Function *const function = function_at(module, address);
    if (list_length(arguments) < 0) return badarg();
    if (function == nullptr || is_absent(*function) || list_length(arguments) != function->arity)
        return raise(undefined_function(process.heap, module, name, arguments));
    for (Term *x = machine.x; arguments.is_cons(); arguments = arguments.tail()) *x++ = arguments.head();
    return call_instead(*function);
}

/// Transfer::call sends the calls of absent functions here.
Result call_absent(Process &process, Atom module, Atom name, std::int64_t address, Term arguments) {
    return call_when_present(process, module, name, address, arguments, 0);
}

}  // namespace

std::optional<Buffer> fill_outline(std::span<const std::uint8_t> outline,
                                   std::span<const std::uint8_t> filling) {
    const std::optional<BeamFile> parts = BeamFile::open(filling);
    if (!parts) return std::nullopt;
    const auto part = [&](std::string_view name) {
        return CompactReader(parts->chunk(name).value_or(BeamFile::Chunk()));
    };

    Buffer whole;
    CompactReader reader(outline);
    append(whole, reader.bytes(kWordBytes));
    reader.u32();
    append_sized(whole, [&] {
        append(whole, reader.bytes(kWordBytes));
        while (!reader.at_end()) {
            const std::span name = reader.bytes(kWordBytes);
            const std::span chunk = reader.bytes(reader.u32());
            reader.bytes(-chunk.size() % kWordBytes);
            append(whole, name);
            append_sized(whole, [&] {
                if (as_text(name) == "Code")
                    return merge_code(whole, CompactReader(chunk), part("Code"), part("Cuts"));
                append(whole, parts->chunk(as_text(name)).value_or(chunk));
            });
        }
    });
    const std::optional<BeamFile> filled = BeamFile::open(whole);
    if (!filled || !filled->is_sealed()) return std::nullopt;
    return whole;
}

void expect_outlines() {
    static constexpr BuiltinEntry kCallAbsent = bif<call_absent>("clause", "call_absent");
    replace_builtin(kCallAbsent);
    Gate<complete_or_pack, "eio", 1>::put_before("clause"_atom, "compile_module"_atom);
    Gate<complete_or_pack, "eio", 3>::put_before("clause"_atom, "function_wasm"_atom);
}

}  // namespace clause
