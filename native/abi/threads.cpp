// Threads, locks and thread-specific data for NIFs and drivers.
#include <pthread.h>

#include <cerrno>
#include <string>
#include <vector>

#include "core/scheduler/crew.hpp"
#include "native/abi/abi.hpp"

namespace {

struct Named {
    explicit Named(const char *text) : name(text != nullptr ? text : "unknown") {}
    std::string name;
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): OTP's headers name these.
struct ErlDrvMutex_ : Named {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
};

struct ErlDrvCond_ : Named {
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
};

struct ErlDrvRWLock_ : Named {
    pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
};

struct ErlDrvTid_ : Named {
    void *(*body)(void *argument) = nullptr;  ///< Null unless this interface started the thread.
    void *argument = nullptr;
    pthread_t thread{};
};
// NOLINTEND(readability-identifier-naming)

namespace clause {
namespace {

thread_local constinit ErlDrvTid own_thread = nullptr;

// POSIX has too few keys. Threads clear their data before its key is destroyed, so keys can be used again.
Mutex keys_mutex;
ErlDrvTSDKey key_count = 0;
[[clang::no_destroy]] std::vector<ErlDrvTSDKey> free_keys;
thread_local std::vector<void *> own_data;

void *run_thread(void *started) {
    constexpr std::size_t kLongestSystemName = 15;
    own_thread = static_cast<ErlDrvTid>(started);
    pthread_setname_np(pthread_self(), own_thread->name.substr(0, kLongestSystemName).c_str());
    return own_thread->body(own_thread->argument);
}

}  // namespace

extern "C" {

ErlDrvMutex *erl_drv_mutex_create(char *name) { return new ErlDrvMutex{Named(name)}; }
void erl_drv_mutex_destroy(ErlDrvMutex *mutex) { delete mutex; }
char *erl_drv_mutex_name(ErlDrvMutex *mutex) { return mutex->name.data(); }
int erl_drv_mutex_trylock(ErlDrvMutex *mutex) { return pthread_mutex_trylock(&mutex->mutex); }
void erl_drv_mutex_lock(ErlDrvMutex *mutex) { pthread_mutex_lock(&mutex->mutex); }
void erl_drv_mutex_unlock(ErlDrvMutex *mutex) { pthread_mutex_unlock(&mutex->mutex); }

ErlDrvCond *erl_drv_cond_create(char *name) { return new ErlDrvCond{Named(name)}; }
void erl_drv_cond_destroy(ErlDrvCond *condition) {
    // This waits for threads that have been signalled but have yet to notice.
    pthread_cond_destroy(&condition->condition);
    delete condition;
}
char *erl_drv_cond_name(ErlDrvCond *condition) { return condition->name.data(); }
void erl_drv_cond_signal(ErlDrvCond *condition) { pthread_cond_signal(&condition->condition); }
void erl_drv_cond_broadcast(ErlDrvCond *condition) { pthread_cond_broadcast(&condition->condition); }
void erl_drv_cond_wait(ErlDrvCond *condition, ErlDrvMutex *mutex) {
    pthread_cond_wait(&condition->condition, &mutex->mutex);
}

ErlDrvRWLock *erl_drv_rwlock_create(char *name) { return new ErlDrvRWLock{Named(name)}; }
void erl_drv_rwlock_destroy(ErlDrvRWLock *lock) { delete lock; }
char *erl_drv_rwlock_name(ErlDrvRWLock *lock) { return lock->name.data(); }
int erl_drv_rwlock_tryrlock(ErlDrvRWLock *lock) { return pthread_rwlock_tryrdlock(&lock->lock); }
void erl_drv_rwlock_rlock(ErlDrvRWLock *lock) { pthread_rwlock_rdlock(&lock->lock); }
void erl_drv_rwlock_runlock(ErlDrvRWLock *lock) { pthread_rwlock_unlock(&lock->lock); }
int erl_drv_rwlock_tryrwlock(ErlDrvRWLock *lock) { return pthread_rwlock_trywrlock(&lock->lock); }
void erl_drv_rwlock_rwlock(ErlDrvRWLock *lock) { pthread_rwlock_wrlock(&lock->lock); }
void erl_drv_rwlock_rwunlock(ErlDrvRWLock *lock) { pthread_rwlock_unlock(&lock->lock); }

int erl_drv_tsd_key_create(char * /*name*/, ErlDrvTSDKey *key) {
    if (key == nullptr) return EINVAL;
    const Lock lock(keys_mutex);
    if (free_keys.empty()) free_keys.push_back(key_count++);
    *key = free_keys.back();
    free_keys.pop_back();
    return 0;
}

void erl_drv_tsd_key_destroy(ErlDrvTSDKey key) {
    const Lock lock(keys_mutex);
    free_keys.push_back(key);
}

void erl_drv_tsd_set(ErlDrvTSDKey key, void *data) {
    if (std::size_t(key) >= own_data.size()) own_data.resize(key + 1);
    own_data[key] = data;
}

void *erl_drv_tsd_get(ErlDrvTSDKey key) {
    return std::size_t(key) < own_data.size() ? own_data[key] : nullptr;
}

ErlDrvThreadOpts *erl_drv_thread_opts_create(char * /*name*/) { return new ErlDrvThreadOpts{-1}; }
void erl_drv_thread_opts_destroy(ErlDrvThreadOpts *options) { delete options; }

int erl_drv_thread_create(char *name, ErlDrvTid *id, void *(*body)(void *), void *argument,
                          ErlDrvThreadOpts *options) {
    // The system takes a thread's static thread-local storage, which has the machine, out of its stack.
    constexpr std::size_t kLeastStackBytes = std::size_t{128} << 10;
    constexpr std::size_t kKiloword = 1024 * sizeof(Word);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (options != nullptr && options->suggested_stack_size >= 0)
        pthread_attr_setstacksize(&attributes, kLeastStackBytes + options->suggested_stack_size * kKiloword);
    *id = new ErlDrvTid_{Named(name), body, argument};
    const int error = pthread_create(&(*id)->thread, &attributes, run_thread, *id);
    pthread_attr_destroy(&attributes);
    if (error != 0) delete std::exchange(*id, nullptr);
    return error;
}

ErlDrvTid erl_drv_thread_self() {
    if (own_thread != nullptr) return own_thread;
    thread_local ErlDrvTid_ foreign{Named(nullptr)};
    return &foreign;
}

int erl_drv_equal_tids(ErlDrvTid first, ErlDrvTid second) { return int(first == second); }
char *erl_drv_thread_name(ErlDrvTid id) { return id->name.data(); }
void erl_drv_thread_exit(void *result) { pthread_exit(result); }

int erl_drv_thread_join(ErlDrvTid id, void **result) {
    const int error = id->body == nullptr ? EINVAL : pthread_join(id->thread, result);
    if (error == 0) delete id;
    return error;
}

int enif_thread_type() {
    return crew::this_thread.is_scheduler ? ERL_NIF_THR_NORMAL_SCHEDULER : worker_thread_type;
}

}  // extern "C"

CLAUSE_ALIAS(enif_mutex_create, erl_drv_mutex_create);
CLAUSE_ALIAS(enif_mutex_destroy, erl_drv_mutex_destroy);
CLAUSE_ALIAS(enif_mutex_name, erl_drv_mutex_name);
CLAUSE_ALIAS(enif_mutex_trylock, erl_drv_mutex_trylock);
CLAUSE_ALIAS(enif_mutex_lock, erl_drv_mutex_lock);
CLAUSE_ALIAS(enif_mutex_unlock, erl_drv_mutex_unlock);
CLAUSE_ALIAS(enif_cond_create, erl_drv_cond_create);
CLAUSE_ALIAS(enif_cond_destroy, erl_drv_cond_destroy);
CLAUSE_ALIAS(enif_cond_name, erl_drv_cond_name);
CLAUSE_ALIAS(enif_cond_signal, erl_drv_cond_signal);
CLAUSE_ALIAS(enif_cond_broadcast, erl_drv_cond_broadcast);
CLAUSE_ALIAS(enif_cond_wait, erl_drv_cond_wait);
CLAUSE_ALIAS(enif_rwlock_create, erl_drv_rwlock_create);
CLAUSE_ALIAS(enif_rwlock_destroy, erl_drv_rwlock_destroy);
CLAUSE_ALIAS(enif_rwlock_name, erl_drv_rwlock_name);
CLAUSE_ALIAS(enif_rwlock_tryrlock, erl_drv_rwlock_tryrlock);
CLAUSE_ALIAS(enif_rwlock_rlock, erl_drv_rwlock_rlock);
CLAUSE_ALIAS(enif_rwlock_runlock, erl_drv_rwlock_runlock);
CLAUSE_ALIAS(enif_rwlock_tryrwlock, erl_drv_rwlock_tryrwlock);
CLAUSE_ALIAS(enif_rwlock_rwlock, erl_drv_rwlock_rwlock);
CLAUSE_ALIAS(enif_rwlock_rwunlock, erl_drv_rwlock_rwunlock);
CLAUSE_ALIAS(enif_tsd_key_create, erl_drv_tsd_key_create);
CLAUSE_ALIAS(enif_tsd_key_destroy, erl_drv_tsd_key_destroy);
CLAUSE_ALIAS(enif_tsd_set, erl_drv_tsd_set);
CLAUSE_ALIAS(enif_tsd_get, erl_drv_tsd_get);
CLAUSE_ALIAS(enif_thread_opts_create, erl_drv_thread_opts_create);
CLAUSE_ALIAS(enif_thread_opts_destroy, erl_drv_thread_opts_destroy);
CLAUSE_ALIAS(enif_thread_create, erl_drv_thread_create);
CLAUSE_ALIAS(enif_thread_self, erl_drv_thread_self);
CLAUSE_ALIAS(enif_thread_name, erl_drv_thread_name);
CLAUSE_ALIAS(enif_thread_exit, erl_drv_thread_exit);
CLAUSE_ALIAS(enif_thread_join, erl_drv_thread_join);
CLAUSE_ALIAS(enif_equal_tids, erl_drv_equal_tids);

}  // namespace clause
