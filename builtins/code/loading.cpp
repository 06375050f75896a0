// Loading and deleting modules, and their on_load functions.
#include <algorithm>

#include "builtins/io/native_text.hpp"
#include "core/builtin/builtin.hpp"
#include "core/code/beam_file.hpp"
#include "core/code/loader.hpp"
#include "core/code/module_table.hpp"
#include "core/code/nif_library.hpp"
#include "core/interpreter/transfer.hpp"
#include "core/port/io_vector.hpp"
#include "core/process/process.hpp"
#include "core/process/reports.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

class PreparedCode : public ResourceOf<PreparedCode> {
  public:
    explicit PreparedCode(std::unique_ptr<Module> prepared)
        : ResourceOf(prepared->code.size()),
          name(prepared->name),
          has_on_load(prepared->on_load != nullptr),
          module(std::move(prepared)) {}

    const Atom name;
    const bool has_on_load;
    /// Null once it is loaded. Only the holder of a CodeChange touches it.
    std::unique_ptr<Module> module;
};

void report(Process &process, const std::string &text) {
    log_error(process.pid(), process.group_leader, "~ts~n", {make_characters(process.heap, text)});
}

Result prepare_loading(Process &process, Atom name, Bytes beam) {
    charge_reductions(beam.size() / WorkBudget::kUnitsPerReduction);
    const Blob *blob = blob_of(beam.term);
    PreparedModule prepared =
        prepare_module(beam, blob != nullptr && blob->holds_file() ? BeamOrigin::file : BeamOrigin::program);
    if (prepared.module != nullptr && prepared.module->name == name) {
        return process.heap.adopt_resource(*new PreparedCode(std::move(prepared.module)));
    }
    if (prepared.module != nullptr) {
        prepared.error = "module name in object code is " + std::string(prepared.module->name.text());
    }
    report(process, "Error loading module " + std::string(name.text()) + ":\n  " + prepared.error + "\n");
    return process.heap.tuple("error"_atom, "badfile"_atom);
}

bool has_prepared_code_on_load(PreparedCode &code) { return code.has_on_load; }

/// The names of those in `batch` for which `holds` is true.
template <class Test>
Term names_where(Heap &heap, std::span<PreparedCode *const> batch, Test holds) {
    ListBuilder names(heap);
    for (PreparedCode *const &code : batch) {
        if (holds(code)) names.add(code->name);
    }
    return names.finish();
}

/// Loads all of the modules or none.
Result finish_loading(Heap &heap, Term list) {
    CodeChange change;
    std::vector<PreparedCode *> batch;
    for (; list.is_cons(); list = list.tail()) {
        PreparedCode *code = PreparedCode::from(list.head());
        if (code == nullptr || code->module == nullptr) return badarg();
        batch.push_back(code);
    }
    if (!list.is_nil()) return badarg();
    const bool has_on_load = std::ranges::any_of(batch, &PreparedCode::has_on_load);
    if (has_on_load && batch.size() > 1) return system_limit();

    const Term duplicated = names_where(heap, batch, [&batch](PreparedCode *const &code) {
        const std::span earlier(batch.data(), std::size_t(&code - batch.data()));
        return std::ranges::count(earlier, code->name, &PreparedCode::name) == 1;
    });
    if (!duplicated.is_nil()) return heap.tuple("duplicated"_atom, duplicated);
    const Term crowded = names_where(
        heap, batch, [](const PreparedCode *code) { return !CodeChange::has_room_for(code->name); });
    if (!crowded.is_nil()) return heap.tuple("not_purged"_atom, crowded);

    for (PreparedCode *code : batch) change.install(std::move(code->module));
    if (has_on_load) return heap.tuple("on_load"_atom, heap.list({batch[0]->name}));
    return "ok"_atom;
}

Result call_on_load_function(Atom name) {
    const Module *module = pending_module(name);
    return module != nullptr ? call_instead(*module->on_load) : badarg();
}

/// A version that is not kept stays pending until erts_code_purger has purged it.
Result finish_after_on_load(Atom name, bool keeps) {
    CodeChange change;
    if (pending_module(name) == nullptr) return badarg();
    if (keeps) change.accept_pending(name);
    return Term::boolean(true);
}

Result delete_module(Process &process, Atom name) {
    const CodeChange::Deletion outcome = CodeChange().delete_current(name);
    if (outcome == CodeChange::Deletion::done) return Term::boolean(true);
    if (outcome == CodeChange::Deletion::unknown_name) return "undefined"_atom;
    report(process, "Module " + std::string(name.text()) + " must be purged before deleting\n");
    return badarg();
}

Result load_nif(Process &process, Term path, Term load_info) {
    std::optional<std::string> name = to_native_name(process.heap, path);
    if (!name) return badarg();
    return load_nif_library(process, std::move(*name), load_info);
}

Result beamfile_chunk(Heap &heap, Bytes beam, Term name) {
    char letters[4];
    if (list_length(name) != sizeof letters) return badarg();
    for (char &letter : letters) {
        if (!name.head().is_small() || Word(name.head().small_value()) > UINT8_MAX) return badarg();
        letter = char(name.head().small_value());
        name = name.tail();
    }
    const std::optional<BeamFile> file = BeamFile::open(beam);
    const std::optional<BeamFile::Chunk> chunk = file ? file->chunk({letters, sizeof letters}) : std::nullopt;
    return chunk && !chunk->empty() ? make_binary(heap, *chunk) : "undefined"_atom;
}

Result beamfile_module_md5(Heap &heap, Bytes beam) {
    charge_reductions(beam.size() / WorkBudget::kUnitsPerReduction);
    const std::optional<BeamFile> file = BeamFile::open(beam);
    return file && file->chunk("Code") ? make_binary(heap, file->md5()) : "undefined"_atom;
}

}  // namespace

BuiltinTable loading_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<prepare_loading>("erts_internal", "prepare_loading"),
        bif<has_prepared_code_on_load>("erlang", "has_prepared_code_on_load"),
        bif<finish_loading>("erlang", "finish_loading"),
        bif<call_on_load_function>("erlang", "call_on_load_function"),
        bif<finish_after_on_load>("erlang", "finish_after_on_load"),
        bif<delete_module>("erlang", "delete_module"),
        bif<load_nif>("erlang", "load_nif"),
        bif<beamfile_chunk>("erts_internal", "beamfile_chunk"),
        bif<beamfile_module_md5>("erts_internal", "beamfile_module_md5"),
    };
    return entries;
}

}  // namespace clause
