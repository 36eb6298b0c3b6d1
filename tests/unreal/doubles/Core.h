// Stand-ins for Unreal's containers, objects and delegates, with only what the plugin uses.
#pragma once

#include "Math.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <thread>
#include <utility>
#include <vector>

using int32 = int32_t;
using int64 = int64_t;
using uint8 = uint8_t;
using uint32 = uint32_t;
using uint64 = uint64_t;

#define GROUNDWORK_API
#define WITH_EDITORONLY_DATA 1
#define UCLASS(...)
#define USTRUCT(...)
#define UENUM(...)
#define UPROPERTY(...)
#define UFUNCTION(...)
#define GENERATED_BODY()
#define IMPLEMENT_MODULE(Class, Name)
#define DECLARE_LOG_CATEGORY_EXTERN(...) static_assert(true)
#define DEFINE_LOG_CATEGORY(Name) static_assert(true)
#define RETURN_QUICK_DECLARE_CYCLE_STAT(...)                                                       \
    return {}
#define TEXT(Text) Text
#define UE_LOG(Category, Level, ...) LoggedLines.push_back(Printed(__VA_ARGS__))
// These return temporaries, as the engine's do, so that a kept pointer is caught.
#define UTF8_TO_TCHAR(Text) std::string(Text).c_str()
#define TCHAR_TO_UTF8(Text) std::string(Text).c_str()
// NOLINTBEGIN(bugprone-macro-parentheses): the name of a type cannot be put in them.
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE(Name) using Name = TMulticast<>
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(Name, A, a) using Name = TMulticast<A>
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE_TwoParams(Name, A, a, B, b) using Name = TMulticast<A, B>
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE_ThreeParams(Name, A, a, B, b, C, c)                     \
    using Name = TMulticast<A, B, C>
#define DECLARE_DYNAMIC_DELEGATE_RetVal_OneParam(R, Name, A, a) using Name = TDelegate<R, A>
// NOLINTEND(bugprone-macro-parentheses)

inline std::vector<std::string> LoggedLines;

template <class... A> std::string Printed(const char *Format, A... Arguments) {
    char Line[1024];
    std::snprintf(Line, sizeof Line, Format, Arguments...);
    return Line;
}

template <class T> T &&MoveTemp(T &Value) { return std::move(Value); }
template <class T> using TObjectPtr = T *;
template <class T> using TEnumAsByte = T;
template <class T> using TFunction = std::function<T>;

struct FPlatformTime {
    static double Seconds() {
        return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
            .count();
    }
};

template <class T> struct TPimplPtr {
    void operator=(std::nullptr_t) { Pointer.reset(); }
    T *Get() const { return Pointer.get(); }
    T *operator->() const { return Get(); }
    T &operator*() const { return *Get(); }
    std::shared_ptr<T> Pointer;
};

template <class T, class... A> TPimplPtr<T> MakePimpl(A &&...Arguments) {
    return {std::make_shared<T>(std::forward<A>(Arguments)...)};
}

template <class T> class TOptional {
public:
    void operator=(const T &Given) { Value = std::make_shared<T>(Given); }
    bool IsSet() const { return Value != nullptr; }
    const T &GetValue() const { return *Value; }
    void Reset() { Value.reset(); }

private:
    std::shared_ptr<T> Value;
};

// As the engine's, it does not wait when it is destroyed.
template <class T> struct TFuture {
    bool IsReady() const {
        return Future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }
    void Wait() const { Future.wait(); }
    std::future<T> Future;
};

enum class EAsyncExecution : uint8 { Thread };

inline TFuture<void> Async(EAsyncExecution, const std::function<void()> &Work) {
    std::packaged_task<void()> Task(Work);
    TFuture<void> Result{Task.get_future()};
    std::thread(std::move(Task)).detach();
    return Result;
}

template <class K, class V> struct TPair {
    K Key;
    V Value;
};

template <class T> class TArray {
public:
    TArray() = default;
    TArray(std::initializer_list<T> List) : Items(List) {}
    TArray(const T *First, int32 Count) : Items(First, First + Count) {}
    int32 Num() const { return static_cast<int32>(Items.size()); }
    void Add(const T &Item) { Items.push_back(Item); }
    template <class... A> void Emplace(A... Arguments) { Items.push_back(T{Arguments...}); }
    void Append(const TArray &Other) { Items.insert(Items.end(), Other.begin(), Other.end()); }
    T Pop() {
        T Last = Items.back();
        Items.pop_back();
        return Last;
    }
    const T *GetData() const { return Items.data(); }
    void Reserve(int32 Count) { Items.reserve(Count); }
    void Reset() { Items.clear(); }
    template <class P> bool ContainsByPredicate(P Test) const {
        return std::any_of(begin(), end(), Test);
    }
    T &operator[](int32 Index) { return Items.at(Index); }
    const T &operator[](int32 Index) const { return Items.at(Index); }
    auto begin() const { return Items.begin(); }
    auto end() const { return Items.end(); }

private:
    std::vector<T> Items;
};

template <class T> TArray<T> MakeArrayView(const T *First, int32 Count) { return {First, Count}; }

template <class T> struct TArrayView {
    T *First;
    int32 Count;
};
inline TArrayView<float> MakeArrayView(float *First, int32 Count) { return {First, Count}; }
inline TArrayView<uint8> MakeArrayView(uint8 *First, int32 Count) { return {First, Count}; }

struct FGuid {
    bool operator!=(const FGuid &Other) const { return Value != Other.Value; }
    uint32 Value = 0;
};
inline uint32 GetTypeHash(const FGuid &Guid) { return Guid.Value; }

template <class K, class V> class TMap {
public:
    V &Add(const K &Key, const V &Value) { return Items[Key] = Value; }
    V &FindOrAdd(const K &Key) { return Items[Key]; }
    V &FindOrAdd(const K &Key, const V &Value) { return Items.emplace(Key, Value).first->second; }
    const V *Find(const K &Key) const { return Items.count(Key) != 0 ? &Items.at(Key) : nullptr; }
    V FindRef(const K &Key) const { return Find(Key) != nullptr ? *Find(Key) : V(); }
    int32 Remove(const K &Key) { return static_cast<int32>(Items.erase(Key)); }
    void GenerateKeyArray(TArray<K> &Keys) const {
        for (const auto &Item : Items) {
            Keys.Add(Item.first);
        }
    }
    void GenerateValueArray(TArray<V> &Values) const {
        for (const auto &Item : Items) {
            Values.Add(Item.second);
        }
    }
    bool RemoveAndCopyValue(const K &Key, V &Value) {
        Value = FindRef(Key);
        return Remove(Key) == 1;
    }
    void Reset() { Items.clear(); }
    int32 Num() const { return static_cast<int32>(Items.size()); }

    struct FIterator {
        explicit operator bool() const { return At != Map.end(); }
        void operator++() { At = std::exchange(bRemoves, false) ? Map.erase(At) : std::next(At); }
        const K &Key() const { return At->first; }
        V &Value() const { return At->second; }
        void RemoveCurrent() { bRemoves = true; }
        std::map<K, V> &Map;
        typename std::map<K, V>::iterator At;
        bool bRemoves;
    };
    FIterator CreateIterator() { return {Items, Items.begin(), false}; }

private:
    std::map<K, V> Items;
};

struct FString {
    FString(const char *From = "") : Text(From) {}
    template <class... A> static FString Printf(const char *Format, A... Arguments) {
        return Printed(Format, Arguments...).c_str();
    }
    const char *operator*() const { return Text.c_str(); }
    FString Left(int32 Count) const { return Text.substr(0, static_cast<size_t>(Count)).c_str(); }
    bool operator<(const FString &Other) const { return Text < Other.Text; }
    std::string Text;
};

constexpr int32 NAME_SIZE = 1024;

struct FName {
    FName(const char *From = "") : Text(From) {
        if (Text.Text.size() >= NAME_SIZE) {
            std::abort();
        }
    }
    FString ToString() const { return Text; }
    FString Text;
};

inline const FName NAME_None;

// The tests' own folder stands for Content.
struct FPaths {
    static FString ProjectContentDir() { return "tests/"; }
    static FString ConvertRelativePathToFull(const FString &Path) {
        return std::filesystem::absolute(Path.Text).string().c_str();
    }
    static FString ConvertRelativePathToFull(const FString &Base, const FString &Path) {
        return (std::filesystem::path(Base.Text) / Path.Text).string().c_str();
    }
};

class UWorld;

enum EObjectFlags : uint8 { RF_Transient };

inline const std::thread::id GameThread = std::this_thread::get_id();
inline bool IsInGameThread() { return std::this_thread::get_id() == GameThread; }

// A destroyed object is only marked, until the collector runs.
class UObject : public std::enable_shared_from_this<UObject> {
public:
    virtual ~UObject() = default;
    FName GetFName() const { return Name; }
    FString GetName() const { return Name.ToString(); }
    FString GetPathName() const { return GetName(); }
    UObject *GetOuter() const { return Outer; }
    UWorld *GetWorld() const { return World; }

    FName Name;
    UObject *Outer = nullptr;
    UWorld *World = nullptr;
    bool bIsGarbage = false;
};

inline std::vector<std::shared_ptr<UObject>> AllObjects;

template <class T> T *NewObject(UWorld *World = nullptr, const char *Name = "") {
    if (!IsInGameThread()) {
        std::abort();
    }
    const auto Object = std::make_shared<T>();
    Object->Name = Name;
    Object->UObject::World = World;
    AllObjects.push_back(Object);
    return Object.get();
}

template <class T> T *NewObject(UObject *Outer, const FName &Name, EObjectFlags) {
    T *Object = NewObject<T>(Outer->GetWorld(), *Name.Text);
    Object->Outer = Outer;
    return Object;
}

inline void CollectGarbage() {
    const auto IsGarbage = [](const std::shared_ptr<UObject> &Each) { return Each->bIsGarbage; };
    AllObjects.erase(std::remove_if(AllObjects.begin(), AllObjects.end(), IsGarbage),
                     AllObjects.end());
}

inline bool IsValid(const UObject *Object) { return Object != nullptr && !Object->bIsGarbage; }
template <class T> T *Cast(UObject *Object) { return dynamic_cast<T *>(Object); }
template <class T> const T *Cast(const UObject *Object) { return dynamic_cast<const T *>(Object); }
template <class T> const T *GetDefault() {
    static const T Default;
    return &Default;
}

template <class T> class TWeakObjectPtr {
public:
    TWeakObjectPtr() = default;
    TWeakObjectPtr(T *Object)
        : Weak(Object != nullptr ? Object->weak_from_this() : std::weak_ptr<UObject>()) {}
    bool IsValid() const { return ::IsValid(Weak.lock().get()); }
    T *Get() const { return IsValid() ? static_cast<T *>(Weak.lock().get()) : nullptr; }
    T *operator->() const { return Get(); }
    bool operator<(const TWeakObjectPtr &Other) const { return Weak.owner_before(Other.Weak); }

private:
    std::weak_ptr<UObject> Weak;
};

template <class R, class... A> struct TDelegate {
    template <class T> static TDelegate CreateUObject(T *Object, R (T::*Method)(A...)) {
        return {[Weak = TWeakObjectPtr<T>(Object), Method](A... Arguments) {
            if (T *Alive = Weak.Get()) {
                (Alive->*Method)(Arguments...);
            }
        }};
    }
    bool IsBound() const { return Function != nullptr; }
    R Execute(A... Arguments) const { return Function(Arguments...); }
    std::function<R(A...)> Function;
};

template <class... A> struct TMulticast {
    template <class T> void AddUObject(T *Object, void (T::*Method)(A...)) {
        Listeners.emplace(Object, TDelegate<void, A...>::CreateUObject(Object, Method).Function);
    }
    void RemoveAll(const void *Object) { Listeners.erase(Object); }
    void Broadcast(A... Arguments) const {
        for (const auto &Listener : Listeners) {
            Listener.second(Arguments...);
        }
    }
    std::multimap<const void *, std::function<void(A...)>> Listeners;
};
