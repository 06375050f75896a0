#include "core/builtin/registry.hpp"

#include <unordered_map>
#include <unordered_set>

#include "core/builtin/replacement.hpp"
#include "core/code/function.hpp"

namespace clause {
namespace {

struct Registry {
    std::unordered_map<Word, const BuiltinEntry *> entries;
    std::unordered_set<Word> modules_with_nifs;
};

Registry &registry() {
    static auto *const instance = new Registry;
    return *instance;
}

Word key_of(Atom module, Atom name, unsigned arity) {
    return (Word{module.index()} * atom_table::kMaxAtoms + name.index()) * 257 + arity;
}

Word key_of(const BuiltinEntry &entry) {
    return key_of(Atom::intern(entry.module), Atom::intern(entry.name), entry.arity);
}

void bind_to_export(const BuiltinEntry &entry) {
    auto *function = new Function;
    function->module = Atom::intern(entry.module);
    function->name = Atom::intern(entry.name);
    function->arity = entry.arity;
    function->builtin = &entry;
    export_for(function->module, function->name, entry.arity).bind(function);
}

void publish(const BuiltinEntry &entry) {
    if (entry.kind == BuiltinKind::bif) return bind_to_export(entry);
    registry().modules_with_nifs.insert(Atom::intern(entry.module).word());
}

}  // namespace

bool register_builtins(BuiltinTable table) {
    auto &entries = registry().entries;
    for (std::size_t index = 0; index < table.size(); ++index) {
        if (entries.emplace(key_of(table[index]), &table[index]).second) continue;
        for (const BuiltinEntry &added : table.first(index)) entries.erase(key_of(added));
        return false;
    }
    for (const BuiltinEntry &entry : table) publish(entry);
    return true;
}

void replace_builtin(const BuiltinEntry &entry) {
    registry().entries[key_of(entry)] = &entry;
    publish(entry);
}

void add_late_builtin(const BuiltinEntry &entry) {
    const bool is_new = registry().entries.insert_or_assign(key_of(entry), &entry).second;
    if (!is_new || entry.kind == BuiltinKind::nif) return publish(entry);
    bind_to_export(
        *new BuiltinEntry{entry.module, entry.name, entry.function, entry.arity, BuiltinKind::nif});
}

const BuiltinEntry *find_builtin(Atom module, Atom name, unsigned arity) {
    const auto found = registry().entries.find(key_of(module, name, arity));
    return found == registry().entries.end() ? nullptr : found->second;
}

bool has_nifs(Atom module) { return registry().modules_with_nifs.contains(module.word()); }

}  // namespace clause
