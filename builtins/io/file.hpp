// What the families behind prim_file share: open files, their arguments and their answers.
#pragma once

#include "core/builtin/builtin.hpp"
#include "core/host/mounts.hpp"
#include "core/number/arithmetic.hpp"

namespace clause {

/// An open file. Only its owner uses it; it is closed when the owner ends or nothing refers to it.
class File final : public ResourceOf<File> {
  public:
    /// The resource, on `heap`.
    static Term adopt(Heap &heap, FileSystem &files, Descriptor descriptor, Pid owner);

    bool is_open() const { return descriptor_.load() != kClosed; }
    FileSystem &files() const { return files_; }
    Descriptor descriptor() const { return descriptor_.load(); }
    HostError close();
    /// Wakes the owner when there is something to read.
    void await_input();
    FileType type() const { return type_; }
    bool is_regular() const { return type_ == FileType::regular; }
    std::int64_t size_at_opening() const { return size_at_opening_; }

    /// Held while the pool works on the file, so that the owner's end does not close it meanwhile.
    Mutex in_use;

  private:
    static constexpr Descriptor kClosed = -1;

    File(FileSystem &files, Descriptor descriptor, Pid owner)
        : files_(files), descriptor_(descriptor), owner_(owner) {}
    ~File() override { close(); }
    static void close_files_of(Pid owner);

    FileSystem &files_;
    Atomic<Descriptor> descriptor_;
    Pid owner_;
    FileType type_ = FileType::other;
    std::int64_t size_at_opening_ = 0;
};

/// What prim_file:internal_name2native/1 gave, without its NUL.
inline std::string_view name_in(Bytes native) { return native.text().substr(0, native.text().find('\0')); }

/// Such a name as an argument.
struct Path : Location {
    const char *name() const { return path.c_str(); }
};

template <>
struct Parameter<const Path &> {
    Path value;
    bool load(Context &context, Term term) {
        const std::optional<Bytes> bytes = bytes_of(context.heap, term);
        if (bytes) value = {locate(name_in(*bytes))};
        return bytes.has_value();
    }
    const Path &get() const { return value; }
};

/// Any integer of 64 bits.
struct Int64 {
    std::int64_t value;
};

template <>
struct Parameter<Int64> {
    std::optional<std::int64_t> value;
    bool load(Context & /*context*/, Term term) {
        value = to_int64(term);
        return value.has_value();
    }
    Int64 get() const { return {*value}; }
};

/// `ok` or {error, Reason}.
Term make_reply(Heap &heap, HostError error);
/// {ok, Value}; none if `value` is.
Term make_ok(Heap &heap, Term value);
/// A #file_info{} with POSIX times.
Term make_file_info(Heap &heap, const FileStatus &status);

/// Writes a list of binaries. Empty if `iovec` is something else, and then nothing has been written.
std::optional<HostError> write_iovec(Heap &heap, FileSystem &files, Descriptor file, Term iovec,
                                     std::int64_t offset);

/// Charges for a call of the host that moved `bytes`.
inline void charge_for_io(std::uint64_t bytes = 0) { charge_reductions(20 + bytes / 256); }

}  // namespace clause
