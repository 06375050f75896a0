#include "wasm_glue/web/warm_start.hpp"

#include <algorithm>
#include <string>

#include "core/code/loader.hpp"
#include "core/code/prepared_ahead.hpp"
#include "core/interpreter/function_code.hpp"
#include "core/support/text.hpp"

namespace clause {
namespace {

/// The modules in this line are loaded by every boot, so programs find their atoms to exist anyway.
constexpr std::string_view kModulesLine = "#loaded";

std::vector<std::uint8_t> read_module(const Archive &library, std::string_view name) {
    for (const std::string &application : library.list("lib")) {
        const std::string path =
            std::string("lib/").append(application).append("/ebin/").append(name).append(".beam");
        if (std::optional<std::vector<std::uint8_t>> beam = library.read(path)) return std::move(*beam);
    }
    return {};
}

void decode_listed(Module &module, std::span<const std::string_view> names) {
    for (Function &function : module.functions) {
        const std::string name =
            std::string(function.name.text()).append("/").append(std::to_string(function.arity));
        if (std::ranges::contains(names, name) && !is_absent(function)) prepare(function);
    }
}

}  // namespace

void prepare_ahead(const Archive &library, std::string_view functions) {
    const std::vector<std::string_view> lines = split(functions, '\n');
    const auto words_after = [&](std::string_view first) {
        std::vector<std::string_view> words;
        for (const std::string_view line : lines) {
            if (line.substr(0, line.find(' ')) != first) continue;
            for (const std::string_view word : split(line.substr(first.size()), ' ')) words.push_back(word);
        }
        return words;
    };
    for (const std::string_view name : words_after(kModulesLine)) {
        const std::vector<std::uint8_t> beam = read_module(library, name);
        const std::optional<BeamFile> file = BeamFile::open(beam);
        std::unique_ptr<Module> module = prepare_module(beam).module;
        if (!file || module == nullptr) panic("a module of tools/boot_functions.txt is not in boot.pack");
        decode_listed(*module, words_after(name));
        keep_prepared(*file, std::move(module));
    }
}

}  // namespace clause
