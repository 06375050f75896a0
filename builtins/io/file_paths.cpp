// prim_file's operations on names. Where systems disagree on an error, these give the one that OTP does.
#include "builtins/io/blocking.hpp"
#include "builtins/io/tables.hpp"
#include "core/support/text.hpp"

namespace clause {
namespace {

HostError replacing(HostError error, HostError from, HostError to) { return error == from ? to : error; }

Term make_name_reply(Heap &heap, HostError error, std::string_view name) {
    return error == HostError::none ? make_ok(heap, make_binary(heap, name)) : make_reply(heap, error);
}

Result read_info(Heap &heap, const Path &path, std::int64_t follows_links) {
    FileStatus status{};
    const HostError error =
        path.files->status(path.name(), follows_links != 0 ? Links::follow : Links::keep, status);
    return error == HostError::none ? make_file_info(heap, status) : make_reply(heap, error);
}

Result list_directory(Heap &heap, const Path &path) {
    std::string names;
    const HostError error = path.files->list_directory(path.name(), names);
    if (error != HostError::none) return make_reply(heap, error);
    charge_for_io(names.size());
    ListBuilder list(heap);
    for (const std::string_view name : split(names, '\0')) list.add(TRY(make_binary(heap, name)));
    return make_ok(heap, list.finish());
}

Result read_link(Heap &heap, const Path &path) {
    std::string target;
    const HostError error = path.files->read_link(path.name(), target);
    return make_name_reply(heap, error, target);
}

Result make_directory(Heap &heap, const Path &path) {
    return make_reply(heap, path.files->make_directory(path.name()));
}

Result delete_file(Heap &heap, const Path &path) {
    return make_reply(heap,
                      replacing(path.files->remove_file(path.name()), HostError::eisdir, HostError::eperm));
}

Result delete_directory(Heap &heap, const Path &path) {
    const HostError error = path.files->remove_directory(path.name());
    if (error != HostError::enotempty && error != HostError::eexist) return make_reply(heap, error);
    std::string current;
    current_directory(current);
    return make_reply(heap, current == path.path ? HostError::einval : HostError::eexist);
}

Result rename_file(Heap &heap, const Path &from, const Path &to) {
    if (from.files != to.files) return make_reply(heap, HostError::exdev);
    if (from.path == "/") return make_reply(heap, HostError::einval);
    const HostError error = from.files->rename(from.name(), to.name());
    return make_reply(heap, replacing(error, HostError::enotempty, HostError::eexist));
}

Result make_hard_link(Heap &heap, const Path &existing, const Path &path) {
    if (existing.files != path.files) return make_reply(heap, HostError::exdev);
    return make_reply(heap, path.files->make_hard_link(existing.name(), path.name()));
}

Result make_symbolic_link(Heap &heap, Bytes target, const Path &path) {
    return make_reply(heap, path.files->make_symbolic_link(std::string(target.text()).c_str(), path.name()));
}

Result set_permissions(Heap &heap, const Path &path, std::int64_t mode) {
    if (!std::in_range<std::uint32_t>(mode)) return badarg();
    return make_reply(heap, path.files->set_permissions(path.name(), std::uint32_t(mode)));
}

Result set_owner(Heap &heap, const Path &path, std::int64_t user, std::int64_t group) {
    if (user < -1 || user > UINT32_MAX || group < -1 || group > UINT32_MAX) return badarg();
    return make_reply(heap, path.files->set_owner(path.name(), std::int32_t(user), std::int32_t(group)));
}

Result set_times(Heap &heap, const Path &path, Int64 accessed, Int64 modified, Int64 /*changed*/) {
    return make_reply(heap, path.files->set_times(path.name(), accessed.value, modified.value));
}

Result get_directory(Heap &heap) {
    std::string path;
    const HostError error = current_directory(path);
    return make_name_reply(heap, error, path);
}

Result set_directory(Heap &heap, Bytes path) { return make_reply(heap, change_directory(name_in(path))); }

Result only_on_windows(Heap &heap, Term /*argument*/) { return make_reply(heap, HostError::enotsup); }

}  // namespace

BuiltinTable file_path_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        blocking_nif<read_info>("read_info_nif"),
        blocking_nif<list_directory>("list_dir_nif"),
        blocking_nif<read_link>("read_link_nif"),
        blocking_nif<make_directory>("make_dir_nif"),
        blocking_nif<delete_file>("del_file_nif"),
        blocking_nif<delete_directory>("del_dir_nif"),
        blocking_nif<rename_file>("rename_nif"),
        blocking_nif<make_hard_link>("make_hard_link_nif"),
        blocking_nif<make_symbolic_link>("make_soft_link_nif"),
        blocking_nif<set_permissions>("set_permissions_nif"),
        blocking_nif<set_owner>("set_owner_nif"),
        blocking_nif<set_times>("set_time_nif"),
        nif<get_directory>("prim_file", "get_cwd_nif"),
        nif<set_directory>("prim_file", "set_cwd_nif"),
        nif<only_on_windows>("prim_file", "get_device_cwd_nif"),
        nif<only_on_windows>("prim_file", "altname_nif"),
    };
    return kTable;
}

}  // namespace clause
