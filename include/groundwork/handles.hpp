// Results, and the ownership of handles. Include groundwork.hpp, not this.
#ifndef GROUNDWORK_HANDLES_HPP
#define GROUNDWORK_HANDLES_HPP

#include "../groundwork.h"

#include <cstdio>
#include <exception>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace groundwork {

// A status and a value. gw_last_error() has the message of a failure, after which the value is
// zeroed, except that a height is GW_ANSWER_UNKNOWN and a lot is -1.
template <class T> struct Result {
    GwStatus status = GW_OK;
    T value{};

    explicit operator bool() const { return status == GW_OK; }
};

namespace detail {

// Calls a function whose last argument receives its result.
template <class T, class Function, class... Arguments>
Result<T> get(Function function, Arguments... arguments) {
    Result<T> result;
    // Zeros would say that the ground is at 0.
    if constexpr (std::is_same_v<T, GwHeight> || std::is_same_v<T, GwGroundHit>) {
        result.value.y = std::numeric_limits<double>::quiet_NaN();
        result.value.answer = GW_ANSWER_UNKNOWN;
    }
    result.status = function(arguments..., &result.value);
    return result;
}

// The same for a result that may grow.
template <class T>
Result<T> get_growing(GwStatus (*function)(uint64_t, T *, size_t), uint64_t handle) {
    Result<T> result;
    result.status = function(handle, &result.value, sizeof(T));
    return result;
}

// Calls a function that fills a buffer and gives the full count, until all of it fits.
template <class T, class Function, class... Arguments>
Result<std::vector<T>> list(Function function, Arguments... arguments) {
    Result<std::vector<T>> result;
    size_t count = 64;
    while (result && count > result.value.size()) {
        result.value.resize(count);
        result.status = function(arguments..., result.value.data(), count, &count);
    }
    result.value.resize(result ? count : 0);
    return result;
}

inline Result<std::string> text(const Result<std::vector<char>> &bytes) {
    return {bytes.status, {bytes.value.begin(), bytes.value.end()}};
}

inline Result<bool> flag(Result<uint32_t> number) { return {number.status, number.value != 0}; }

// Runs a callback's work, and turns an exception into its failure and its message.
template <class Target, class Work>
int32_t guard(void *user, Work work, [[maybe_unused]] char *message = nullptr,
              [[maybe_unused]] size_t capacity = 0) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        work(*static_cast<Target *>(user));
    } catch (const std::exception &fault) {
        std::snprintf(message, capacity, "%s", fault.what());
        return 1;
    } catch (...) {
        return 1;
    }
#else
    work(*static_cast<Target *>(user));
#endif
    return 0;
}

// Owns a handle, and calls the functions that take it first.
template <GwStatus (*destroy)(uint64_t)> class Owner {
public:
    Owner() = default;
    explicit Owner(uint64_t adopted) : handle_(adopted) {}
    Owner(Owner &&other) noexcept : handle_(std::exchange(other.handle_, 0)) {}
    Owner &operator=(Owner &&other) noexcept {
        Owner taken(std::move(other));
        std::swap(handle_, taken.handle_);
        return *this;
    }
    ~Owner() {
        if (handle_ != 0) {
            destroy(handle_);
        }
    }

    uint64_t handle() const { return handle_; }

protected:
    template <class T, class Function, class... Arguments>
    Result<T> get(Function function, Arguments... arguments) const {
        return detail::get<T>(function, handle_, arguments...);
    }

    template <class T> Result<T> get_growing(GwStatus (*function)(uint64_t, T *, size_t)) const {
        return detail::get_growing(function, handle_);
    }

    template <class T, class Function, class... Arguments>
    Result<std::vector<T>> list(Function function, Arguments... arguments) const {
        return detail::list<T>(function, handle_, arguments...);
    }

private:
    uint64_t handle_ = 0;
};

// Calls a function whose last argument receives a new handle.
template <class T, class Function, class... Arguments>
Result<T> adopt(Function function, Arguments... arguments) {
    const Result<uint64_t> made = get<uint64_t>(function, arguments...);
    return {made.status, T(made.value)};
}

template <class Progress> int32_t report(void *user, double done) noexcept {
    bool goes_on = false;
    guard<Progress>(user, [&](Progress &progress) { goes_on = progress(done); });
    return goes_on ? 0 : 1;
}

} // namespace detail

// A `Progress` is a `bool(double done)`. It cancels the work by returning false or by throwing.
struct NoProgress {
    bool operator()(double) const { return true; }
};

} // namespace groundwork

#endif
