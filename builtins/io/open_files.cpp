// prim_file's operations on open files, but for reading.
#include "builtins/io/blocking.hpp"
#include "builtins/io/streams.hpp"
#include "builtins/io/tables.hpp"
#include "core/host/host.hpp"
#include "core/process/process.hpp"
#include "core/scheduler/clock.hpp"

namespace clause {
namespace {

bool is_member(Term wanted, Term list) {
    for (; list.is_cons(); list = list.tail()) {
        if (list.head() == wanted) return true;
    }
    return false;
}

unsigned flags_for(List modes) {
    using namespace open_flags;
    unsigned flags = 0;
    if (is_member("read"_atom, modes)) flags |= kRead;
    if (is_member("write"_atom, modes)) flags |= kWrite;
    if (is_member("append"_atom, modes)) flags |= kWrite | kAppend;
    if (is_member("exclusive"_atom, modes)) flags |= kWrite | kExclusive;
    if ((flags & kWrite) == 0) flags |= kRead;
    if ((flags & (kRead | kAppend)) == 0) flags |= kTruncate;
    return is_member("sync"_atom, modes) ? flags | kSync : flags;
}

HostError check_type(File &file, List modes) {
    if (is_member("skip_type_check"_atom, modes)) return HostError::none;
    const bool is_directory = file.type() == FileType::directory;
    if (is_directory == is_member("directory"_atom, modes)) return HostError::none;
    return is_directory ? HostError::eisdir : HostError::enotdir;
}

/// A host without threads cannot wait for a named pipe to get a reader, so it is asked again and again.
struct Retry final : TrapState {
    static constexpr std::int64_t kPause = 10 * kNanosecondsPerMillisecond;

    explicit Retry(Pid process) {
        timer.start_after(kPause, [](Word number) { wake(Pid::from_number(number)); }, process.number());
    }
    ~Retry() override { timer.reset(); }

    Timer timer;
};

Result open_file(Context &context, Bytes name, List modes) {
    Heap &heap = context.heap;
    const Path path{locate(name_in(name))};
    const unsigned flags = flags_for(modes);
    if ((flags & open_flags::kWrite) != 0 && is_member("directory"_atom, modes)) {
        return make_reply(heap, HostError::einval);
    }
    const Outcome opened = path.files->open(path.name(), flags);
    if (!kHasThreads && opened.error() == HostError::eagain) {
        context.set_trap_state(new Retry(caller_of(context)));
        return park<open_file>(context, name.term, modes);
    }
    if (opened.failed()) return make_reply(heap, opened.error());
    const Term handle = File::adopt(heap, *path.files, Descriptor(opened.value()), caller_of(context));
    File &file = *File::from(handle);
    const HostError error = check_type(file, modes);
    if (error == HostError::none) return make_ok(heap, handle);
    file.close();
    return make_reply(heap, error);
}

Result adopt_descriptor(Process &process, std::int64_t number) {
    if (!std::in_range<Descriptor>(number)) return badarg();
    FileStatus status{};
    const HostError error = host().status_of_open(Descriptor(number), status);
    if (error != HostError::none) return make_reply(process.heap, error);
    return make_ok(process.heap, File::adopt(process.heap, host(), Descriptor(number), process.pid()));
}

Result close_file(Heap &heap, File &file) { return make_reply(heap, file.close()); }

Result write_at(Heap &heap, File &file, std::int64_t offset, Term iovec) {
    if (!file.is_open()) return make_reply(heap, HostError::einval);
    const std::optional<HostError> error = write_iovec(heap, file.files(), file.descriptor(), iovec, offset);
    return error ? make_reply(heap, *error) : badarg();
}

Result write_file(Context &context, File &file, Term iovec) {
    if (file.is_open() && !file.is_regular() && &file.files() == &host())
        return write_stream(context, file.descriptor(), iovec);
    return write_at(context.heap, file, FileSystem::kAtPosition, iovec);
}

Result write_file_at(Heap &heap, File &file, Int64 offset, Term iovec) {
    return offset.value < 0 ? make_reply(heap, HostError::einval) : write_at(heap, file, offset.value, iovec);
}

Result seek(Heap &heap, File &file, Atom mark, Int64 offset) {
    if (mark != "bof"_atom && mark != "cur"_atom && mark != "eof"_atom) return badarg();
    if (!file.is_open()) return make_reply(heap, HostError::einval);
    const Whence whence = mark == "bof"_atom   ? Whence::start
                          : mark == "cur"_atom ? Whence::current
                                               : Whence::end;
    const Outcome position = file.files().seek(file.descriptor(), offset.value, whence);
    if (position.error() == HostError::eoverflow) return make_reply(heap, HostError::einval);
    if (position.failed()) return make_reply(heap, position.error());
    return make_ok(heap, heap.make_integer(position.value()));
}

/// A browser's store answers later, and the file then counts as readable.
Result sync_file(Context &context, Term handle, std::int64_t data_only) {
    File *file = File::from(handle);
    if (file == nullptr) return badarg();
    if (!file->is_open()) return make_reply(context.heap, HostError::einval);
    const HostError error = file->files().sync(file->descriptor(), data_only != 0);
    if (kHasThreads || error != HostError::eagain) return make_reply(context.heap, error);
    file->await_input();
    return park<sync_file>(context, handle, Term::small(data_only));
}

Result truncate_file(Heap &heap, File &file) {
    if (!file.is_open()) return make_reply(heap, HostError::einval);
    const Outcome position = file.files().seek(file.descriptor(), 0, Whence::current);
    if (position.failed()) return make_reply(heap, position.error());
    return make_reply(heap, file.files().truncate(file.descriptor(), position.value()));
}

Result allocate(Heap &heap, File &file, Int64 offset, Int64 size) {
    if (!file.is_open() || offset.value < 0 || size.value <= 0) return make_reply(heap, HostError::einval);
    return make_reply(heap, file.files().allocate(file.descriptor(), offset.value, size.value));
}

/// Advice changes nothing that a program can see, so it is only checked.
Result advise(Heap &heap, File &file, Int64 offset, Int64 size, Term advice) {
    const Term known = heap.list({"normal"_atom, "random"_atom, "sequential"_atom, "will_need"_atom,
                                  "dont_need"_atom, "no_reuse"_atom});
    const bool is_valid = file.is_open() && offset.value >= 0 && size.value >= 0 && is_member(advice, known);
    return make_reply(heap, is_valid ? HostError::none : HostError::einval);
}

Result get_handle(Heap &heap, File &file) {
    if (!file.is_open()) return make_reply(heap, HostError::einval);
    if (&file.files() != &host()) return make_reply(heap, HostError::enotsup);
    const Descriptor descriptor = file.descriptor();
    return make_binary(heap,
                       std::string_view(reinterpret_cast<const char *>(&descriptor), sizeof descriptor));
}

Result read_handle_info(Heap &heap, File &file) {
    if (!file.is_open()) return make_reply(heap, HostError::einval);
    FileStatus status{};
    const HostError error = file.files().status_of_open(file.descriptor(), status);
    return error == HostError::none ? make_file_info(heap, status) : make_reply(heap, error);
}

}  // namespace

BuiltinTable open_file_builtins() {
    static constexpr BuiltinEntry kTable[] = {
        blocking_nif<open_file>("open_nif"),
        nif<adopt_descriptor>("prim_file", "file_desc_to_ref_nif"),
        blocking_nif<close_file>("close_nif"),
        blocking_nif<close_file>("delayed_close_nif"),
        blocking_nif<write_file, Streams::park>("write_nif"),
        blocking_nif<write_file_at>("pwrite_nif"),
        nif<seek>("prim_file", "seek_nif"),
        blocking_nif<sync_file>("sync_nif"),
        blocking_nif<truncate_file>("truncate_nif"),
        blocking_nif<allocate>("allocate_nif"),
        nif<advise>("prim_file", "advise_nif"),
        nif<get_handle>("prim_file", "get_handle_nif"),
        nif<read_handle_info>("prim_file", "read_handle_info_nif"),
    };
    return kTable;
}

}  // namespace clause
