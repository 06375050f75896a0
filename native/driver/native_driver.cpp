// Loading a driver, and calling it.
#include "native/driver/native_driver.hpp"

#include <algorithm>
#include <cerrno>

#include "core/external/external.hpp"
#include "core/memory/heap.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/bitstring.hpp"
#include "native/error_names.hpp"

namespace clause {
namespace {

/// What `control` and `call` may answer without allocating.
constexpr std::size_t kControlReplyBytes = 64;
constexpr std::size_t kCallReplyBytes = 255;

bool is_compatible(const ErlDrvEntry &entry) {
    return unsigned(entry.extended_marker) == ERL_DRV_EXTENDED_MARKER &&
           entry.major_version >= ERL_DRV_MIN_REQUIRED_MAJOR_VERSION_ON_LOAD &&
           std::pair(entry.major_version, entry.minor_version) <=
               std::pair(ERL_DRV_EXTENDED_MAJOR_VERSION, ERL_DRV_EXTENDED_MINOR_VERSION);
}

bool initialise(const ErlDrvEntry &entry) { return entry.init == nullptr || entry.init() == 0; }

/// Drivers take even what they only read as `char *`, and may look at an empty buffer.
char *buffer_of(ByteSpan bytes) {
    static char nothing = 0;
    return bytes.empty() ? &nothing : reinterpret_cast<char *>(const_cast<std::uint8_t *>(bytes.data()));
}

Mutex added_mutex;
[[clang::no_destroy]] std::vector<Counted<NativeDriver>> added_drivers;

}  // namespace

DriverLoad NativeDriver::load(const std::string &directory, const std::string &name) {
    const std::string path = directory + name;
    SharedLibrary code(path);
    if (!code) {
        std::string cause = SharedLibrary::last_error();
        if (const std::string subject = path + ".so: "; cause.starts_with(subject))
            cause.erase(0, subject.size());
        return {.system_error = cause};
    }
    const auto describe = reinterpret_cast<ErlDrvEntry *(*)()>(code.find("driver_init"));
    if (describe == nullptr) return {.error = "no_driver_init"_atom};
    const ErlDrvEntry *entry = describe();
    if (entry == nullptr) return {.error = "driver_init_failed"_atom};
    if (!is_compatible(*entry)) return {.error = "driver_incorrect_version"_atom};
    if (entry->driver_name != name) return {.error = "bad_driver_name"_atom};
    if (!initialise(*entry)) return {.error = "driver_init_failed"_atom};
    return {Counted<LoadableDriver>::adopt(new NativeDriver(*entry, std::move(code)))};
}

NativeDriver::NativeDriver(const ErlDrvEntry &callbacks, SharedLibrary code)
    : LoadableDriver(callbacks.driver_name),
      entry(callbacks),
      code_(std::move(code)),
      flags_(callbacks.driver_flags) {}

void NativeDriver::unload() {
    if (entry.finish != nullptr) entry.finish();
    code_.reset();
}

Started NativeDriver::start(Port &port, const std::string &command) {
    if (!begin_use(Use::port)) return "badarg"_atom;
    auto instance = std::make_unique<NativePort>(port, *this);
    if (has_flag(ERL_DRV_FLAG_USE_INIT_ACK)) port.defer_start();
    std::optional<Atom> error;
    if (entry.start != nullptr) {
        const NativePort::CallbackScope scope{*instance};
        std::string writable = command;
        error = instance->take_start_result(entry.start(instance->handle(), writable.data()));
    }
    if (!error) return instance.release();
    instance->abandon();
    return *error;
}

std::optional<Atom> NativePort::take_start_result(ErlDrvData result) {
    if (result == ERL_DRV_ERROR_GENERAL) return "einval"_atom;
    if (result == ERL_DRV_ERROR_ERRNO) return Atom::intern(name_of_error(errno));
    if (result == ERL_DRV_ERROR_BADARG) return "badarg"_atom;
    data = result;
    return std::nullopt;
}

NativePort *NativePort::create_port(Pid owner, const char *name) {
    if (!driver.begin_use(LoadableDriver::Use::port)) return nullptr;
    const Counted<Port> created = Port::create(driver, name, owner, {});
    if (!created) {
        driver.end_use(LoadableDriver::Use::port);
        return nullptr;
    }
    created_.emplace_back(created);
    auto *instance = new NativePort(*created, driver);
    created->start(instance);
    return instance;
}

void NativePort::output(const IoVector &vector) {
    if (driver.entry.outputv != nullptr) return output_vector(vector);
    if (vector.chunks.size() == 1)
        return run(&ErlDrvEntry::output, buffer_of(vector.chunks[0].bytes), vector.size);
    std::vector<std::uint8_t> joined;
    joined.reserve(vector.size);
    for (const IoChunk &chunk : vector.chunks)
        joined.insert(joined.end(), chunk.bytes.begin(), chunk.bytes.end());
    run(&ErlDrvEntry::output, buffer_of(joined), joined.size());
}

/// Drivers count on BEAM's form: the first piece is empty, for a header of theirs, and each other one lies in
/// a binary that they may keep.
void NativePort::output_vector(const IoVector &vector) {
    WorkStack<SysIOVec> pieces;
    WorkStack<ErlDrvBinary *> binaries;
    pieces.push({});
    binaries.push(nullptr);
    IoQueue holder;
    for (const IoChunk &chunk : vector.chunks) holder.push_back(chunk);
    for (int index = 0; index < holder.piece_count(); ++index) {
        pieces.push(holder.pieces()[index]);
        binaries.push(holder.binaries()[index]);
    }
    ErlIOVec whole{int(pieces.size()), vector.size, pieces.data(), binaries.data()};
    run(&ErlDrvEntry::outputv, &whole);
}

Term NativePort::control(Heap &heap, std::uint32_t operation, ByteSpan request) {
    char room[kControlReplyBytes];
    char *reply = room;
    const ErlDrvSSizeT size =
        run(&ErlDrvEntry::control, operation, buffer_of(request), request.size(), &reply, sizeof room);
    if (size < 0) return Term::none();
    if (reply == nullptr) return Term::nil();
    if (!has_binary_control) {
        const Term list = heap.make_string({reply, std::size_t(size)});
        if (reply != room) driver_free(reply);
        return list;
    }
    if (reply == room) return make_binary(heap, byte_span(room, size));
    const auto blob = Counted<Blob>::adopt(as_blob(reinterpret_cast<ErlDrvBinary *>(reply)));
    return make_binary_in(heap, *blob, {blob->data(), blob->capacity()});
}

Term NativePort::call(Heap &heap, std::uint32_t operation, Term request) {
    const std::optional<Bytes> encoded = bytes_of(heap, encode_external(heap, request));
    if (!encoded) return Term::none();
    char room[kCallReplyBytes];
    char *reply = room;
    unsigned flags = 0;
    const ErlDrvSSizeT size =
        run(&ErlDrvEntry::call, operation, buffer_of(*encoded), encoded->size(), &reply, sizeof room, &flags);
    if (size <= 0) return Term::none();
    const Term answer = decode_external(heap, byte_span(reply, size));
    if (reply != room && (flags & DRIVER_CALL_KEEP_BUFFER) == 0) driver_free(reply);
    return answer;
}

void NativePort::process_exit(Word monitor, Pid process) {
    ErlDrvMonitor name = MonitorName{monitor, process.word()}.to_c();
    run(&ErlDrvEntry::process_exit, &name);
}

std::unique_lock<std::mutex> NativePort::lock_queue() const {
    return data_lock ? std::unique_lock(data_lock->mutex) : std::unique_lock<std::mutex>();
}

std::size_t NativePort::queued_bytes() const {
    const auto lock = lock_queue();
    return queue.size();
}

void NativePort::stop() {
    run(&ErlDrvEntry::stop);
    abandon();
}

void NativePort::abandon() {
    deselect_all(*this);
    {
        const auto lock = lock_queue();
        (void)queue.drop(queue.size());
        has_stopped = true;
    }
    data_lock = {};
    driver.end_use(LoadableDriver::Use::port);
}

extern "C" {

void add_driver_entry(ErlDrvEntry *entry) {
    const auto driver = Counted<NativeDriver>::adopt(new NativeDriver(*entry, {}));
    if (!initialise(*entry) || !register_driver(*driver)) return;
    driver->retain();
    const Lock lock(added_mutex);
    added_drivers.push_back(driver);
}

int remove_driver_entry(ErlDrvEntry *entry) {
    const Lock lock(added_mutex);
    return int(std::erase_if(added_drivers, [entry](const Counted<NativeDriver> &driver) {
        if (&driver->entry == entry) unregister_driver(*driver);
        return &driver->entry == entry;
    }));
}

}  // extern "C"

}  // namespace clause
