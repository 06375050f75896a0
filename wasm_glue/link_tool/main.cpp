// link_tool RUNTIME ARCHIVE OUTPUT: makes dist/clause.wasm, for which there is no Clause yet to run `clause
// build`.
#include <cstdio>

#include "builtins/builtins.hpp"
#include "builtins/clause_linker/builder.hpp"
#include "core/host/host.hpp"

namespace clause {
namespace {

std::vector<std::uint8_t> read_file(const char *path) {
    std::FILE *file = std::fopen(path, "rb");
    if (file == nullptr || std::fseek(file, 0, SEEK_END) != 0) panic("cannot open an input");
    std::vector<std::uint8_t> bytes(std::ftell(file));
    if (std::fseek(file, 0, SEEK_SET) != 0 || std::fread(bytes.data(), bytes.size(), 1, file) != 1 ||
        std::fclose(file) != 0) {
        panic("cannot read an input");
    }
    return bytes;
}

void write_file(const char *path, std::span<const std::uint8_t> bytes) {
    std::FILE *file = std::fopen(path, "wb");
    if (file == nullptr || std::fwrite(bytes.data(), bytes.size(), 1, file) != 1 || std::fclose(file) != 0)
        panic("cannot write the output");
}

}  // namespace

Host &host() { panic("the link tool runs no Erlang code"); }

}  // namespace clause

int main(int argument_count, char **arguments) {
    using namespace clause;
    if (argument_count != 4) panic("usage: link_tool RUNTIME ARCHIVE OUTPUT");
    register_all_builtins();
    const auto program = build_program(read_file(arguments[1]), read_file(arguments[2]), {});
    if (!program) panic(program.error());
    write_file(arguments[3], *program);
}
