#include "builtins/io/file.hpp"

#include <map>
#include <utility>
#include <vector>

#include "core/host/input.hpp"
#include "core/process/process.hpp"

namespace clause {
namespace {

Mutex open_files_mutex;
/// By the number of the owner, and then their own. Never destroyed, as files are closed from destructors.
auto &open_files = *new std::map<std::pair<Word, Word>, File *>;

/// Larger binaries are written from where they lie; smaller ones are gathered up to about this size.
constexpr std::size_t kGatheredBytes = 1 << 16;

Atom type_name(FileType type) {
    switch (type) {
        case FileType::regular:
            return "regular"_atom;
        case FileType::directory:
            return "directory"_atom;
        case FileType::symlink:
            return "symlink"_atom;
        case FileType::device:
            return "device"_atom;
        default:
            return "other"_atom;
    }
}

Atom access_name(std::int64_t access) {
    const bool is_readable = (access & FileStatus::kReadable) != 0;
    if ((access & FileStatus::kWritable) != 0) return is_readable ? "read_write"_atom : "write"_atom;
    return is_readable ? "read"_atom : "none"_atom;
}

}  // namespace

Term File::adopt(Heap &heap, FileSystem &files, Descriptor descriptor, Pid owner) {
    auto *file = new File(files, descriptor, owner);
    if (FileStatus status{}; files.status_of_open(descriptor, status) == HostError::none) {
        file->type_ = status.type();
        file->size_at_opening_ = status.size;
    }
    call_at_exit(owner, close_files_of);
    const Lock lock(open_files_mutex);
    open_files[{owner.number(), file->number()}] = file;
    return heap.adopt_resource(*file);
}

HostError File::close() {
    const Descriptor descriptor = descriptor_.exchange(kClosed);
    if (descriptor == kClosed) return HostError::einval;
    stop_listening(*this);
    {
        const Lock lock(open_files_mutex);
        open_files.erase({owner_.number(), number()});
    }
    return files_.close(descriptor);
}

void File::close_files_of(Pid owner) {
    std::vector<File *> owned;
    {
        const Lock lock(open_files_mutex);
        for (auto entry = open_files.lower_bound({owner.number(), 0});
             entry != open_files.end() && entry->first.first == owner.number(); ++entry) {
            if (entry->second->try_retain()) owned.push_back(entry->second);
        }
    }
    for (File *file : owned) {
        // One that the pool is using is closed when nothing refers to it any more.
        if (file->in_use.try_lock()) {
            file->close();
            file->in_use.unlock();
        }
        file->release();
    }
}

void File::await_input() {
    listen_for(Readiness::input, descriptor(), *this,
               [](Resource &file) { wake(static_cast<File &>(file).owner_); });
}

Term make_reply(Heap &heap, HostError error) {
    charge_for_io();
    if (error == HostError::none) return "ok"_atom;
    return heap.tuple("error"_atom, Atom::intern(name_of(error)));
}

Term make_ok(Heap &heap, Term value) { return value.is_none() ? value : heap.tuple("ok"_atom, value); }

Term make_file_info(Heap &heap, const FileStatus &status) {
    charge_for_io();
    const auto time = [&](std::int64_t seconds) { return heap.make_integer(seconds); };
    const auto number = [&](std::int64_t value) { return heap.make_unsigned(value); };
    return heap.tuple("file_info"_atom, number(status.size), type_name(status.type()),
                      access_name(status.access), time(status.access_time), time(status.modification_time),
                      time(status.change_time), number(status.mode), number(status.links),
                      number(status.device), number(status.special_device), number(status.inode),
                      number(status.user), number(status.group));
}

std::optional<HostError> write_iovec(Heap &heap, FileSystem &files, Descriptor file, Term iovec,
                                     std::int64_t offset) {
    Term rest = iovec;
    while (rest.is_cons() && is_binary(rest.head())) rest = rest.tail();
    if (!rest.is_nil()) return std::nullopt;

    HostError error = HostError::none;
    const auto write = [&](std::span<const std::uint8_t> bytes) {
        if (error != HostError::none) return;
        error = files.write_all(file, bytes, offset);
        if (offset != FileSystem::kAtPosition) offset += std::ssize(bytes);
        charge_for_io(bytes.size());
    };
    std::vector<std::uint8_t> gathered;
    for (rest = iovec; rest.is_cons() && error == HostError::none; rest = rest.tail()) {
        const std::optional<Bytes> bytes = bytes_of(heap, rest.head());
        if (!bytes) return HostError::enomem;
        const bool is_direct = bytes->size() >= kGatheredBytes || (gathered.empty() && rest.tail().is_nil());
        if (!is_direct) gathered.insert(gathered.end(), bytes->begin(), bytes->end());
        if (is_direct || rest.tail().is_nil() || gathered.size() >= kGatheredBytes) {
            write(gathered);
            gathered.clear();
        }
        if (is_direct) write(*bytes);
    }
    return error;
}

}  // namespace clause
